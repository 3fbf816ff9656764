subdir('examples')

traces_write_lib = static_library(
  'traces-write',
  files('write/checksum.c', 'write/journal.c'),
  dependencies: algorithms_dep,
)
traces_write_dep = declare_dependency(
  link_with: traces_write_lib,
  include_directories: 'write',
  dependencies: algorithms_dep,
)

traces_read_lib = static_library(
  'traces-read',
  files(
    'read/contents.c',
    'read/describe.c',
    'read/error.c',
    'read/fates.c',
    'read/lesson.c',
    'read/logs.c',
    'read/merge.c',
    'read/narrate.c',
    'read/playback.c',
    'read/rank-file.c',
    'read/replay.c',
    'read/results.c',
    'read/safe-write.c',
    'read/samples.c',
    'read/seal.c',
    'read/states.c',
    'read/step-traffic.c',
    'read/trace-file.c',
    'read/trace.c',
  ),
  c_args: cluster_api_args,
  dependencies: [traces_write_dep, gio_dep],
)
traces_read_dep = declare_dependency(
  link_with: traces_read_lib,
  include_directories: 'read',
  dependencies: [traces_write_dep, gio_dep],
)
