foreach template, path : {
  'manual.1.in': get_option('mandir') / 'man1/mpiviz.1',
  'completion.bash.in': get_option('datadir') / 'bash-completion/completions/mpiviz',
  'completion.zsh.in': get_option('datadir') / 'zsh/site-functions/_mpiviz',
  'completion.fish.in': get_option('datadir') / 'fish/vendor_completions.d/mpiviz.fish',
}
  made_data += custom_target(
    input: template,
    output: import('fs').name(path),
    command: [python3, '-B', files('fill-in'), mpiviz, '@INPUT@', '@OUTPUT@'],
    depend_files: files('completions.py', 'interface.py', 'manual.py'),
    install: true,
    install_dir: import('fs').parent(path),
  )
endforeach
