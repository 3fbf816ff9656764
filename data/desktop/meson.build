# A desktop's PATH may lack the prefix, so the entry names the program in full.
exec_path = folders['BIN'] / 'mpiviz'
# xdg-open cannot read quotes, so a plain path gets none.
if exec_path.underscorify() != exec_path.replace('/', '_').replace('.', '_').replace('-', '_')
  foreach special : ['"', '`', '$']
    exec_path = exec_path.replace(special, '\\\\' + special)
  endforeach
  exec_path = '"' + exec_path.replace('%', '%%') + '"'
endif
desktop_entry = configure_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop.in',
  configuration: {'PROGRAM': exec_path},
)

foreach name, how : {
  '.desktop': {'input': desktop_entry, 'type': 'desktop', 'install_dir': folders['DATA'] / 'applications'},
  '.metainfo.xml': {'input': app_id + '.metainfo.xml.in', 'install_dir': folders['DATA'] / 'metainfo'},
  '.xml': {'input': app_id + '.mime.xml.in', 'install_dir': folders['DATA'] / 'mime/packages'},
}
  made_data += import('i18n').merge_file(output: app_id + name, po_dir: '../../po', install: true, kwargs: how)
endforeach
install_data('..' / app_id + '.svg', install_dir: folders['DATA'] / 'icons/hicolor/scalable/apps')
meson.add_install_script('refresh-caches', folders['DATA'])
