cli_dependencies = [teaching_dep, dependency('json-glib-1.0', include_type: 'system')]
cli_lib = static_library(
  'cli',
  files(
    'check-output.c',
    'check.c',
    'compare-files.c',
    'compare.c',
    'explain.c',
    'export.c',
    'grade-json.c',
    'json-profile.c',
    'json.c',
    'list.c',
    'main.c',
    'profile.c',
    'record.c',
    'report-calls.c',
    'report-changes.c',
    'report-json.c',
    'report-rank-calls.c',
    'report-text.c',
    'run-command.c',
    'run-options.c',
    'show.c',
    'simulate.c',
    'terminal.c',
    'text.c',
    'traces.c',
  ),
  c_args: cluster_api_args,
  dependencies: cli_dependencies,
)
grader_program_dep = declare_dependency(
  sources: files('grade-json.c', 'grader.c', 'json.c', 'terminal.c') + guard_sources,
  compile_args: cluster_api_args,
  dependencies: cli_dependencies,
)
cli_program_dep = declare_dependency(
  sources: files('pictures-elsewhere.c'),
  link_whole: cli_lib,
  dependencies: cli_dependencies,
)
if adwaita_dep.found()
  draw_program_dep = declare_dependency(
    sources: files('pictures.c'),
    link_whole: cli_lib,
    dependencies: [cli_dependencies, export_dep],
  )
endif
