cli_program_dep = declare_dependency(
  sources: files(
    'export.c',
    'json.c',
    'list.c',
    'main.c',
    'options.c',
    'report-json.c',
    'report-text.c',
    'run-command.c',
    'run-options.c',
    'show.c',
    'simulate.c',
    'text.c',
  ),
  compile_args: cluster_api_args,
  dependencies: [engine_user_dep, dependency('json-glib-1.0', include_type: 'system')],
)
