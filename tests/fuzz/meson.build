targets_lib = static_library(
  'targets',
  files(
    'harness.c',
    'targets/assignment.c',
    'targets/hosts.c',
    'targets/lesson.c',
    'targets/rank-files.c',
    'targets/scenario.c',
    'targets/trace.c',
    'tour-views.c',
    'tour.c',
  ),
  link_with: cli_lib,
  dependencies: export_dep,
)
targets_dep = declare_dependency(link_with: targets_lib, dependencies: [cli_dependencies, export_dep])

# This one links only in the build that the script `run` sets up.
executable(
  'fuzzer',
  files('fuzzer.c', 'mutate-recording.c', 'mutate.c'),
  dependencies: targets_dep,
  link_args: '-fsanitize=fuzzer',
  build_by_default: false,
)

replay = executable('replay', 'replay.c', dependencies: targets_dep)
foreach target : ['assignment', 'hosts', 'lesson', 'rank-files', 'scenario', 'trace']
  test(
    'replay-' + target,
    replay,
    args: [target, meson.current_source_dir() / 'inputs' / target],
    suite: 'unit',
    env: test_env,
    timeout: 600,
  )
endforeach
