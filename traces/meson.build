subdir('examples')
subdir('lessons')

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

read_folders = include_directories('read', 'read/answers', 'read/otf2', 'read/program', 'read/teaching')
otf2_sources = files('read/otf2/absent.c')
if otf2_dep.found()
  otf2_sources = files(
    'read/otf2/definitions.c',
    'read/otf2/ending.c',
    'read/otf2/events.c',
    'read/otf2/export-events.c',
    'read/otf2/export.c',
    'read/otf2/import.c',
    'read/otf2/library.c',
  )
endif
traces_read_lib = static_library(
  'traces-read',
  files(
    'read/answers/describe-algorithm.c',
    'read/answers/difference.c',
    'read/answers/explain-faults.c',
    'read/answers/explain-time.c',
    'read/answers/explain.c',
    'read/answers/hang.c',
    'read/answers/identify.c',
    'read/answers/pattern.c',
    'read/answers/timing.c',
    'read/cells.c',
    'read/contents.c',
    'read/csv.c',
    'read/describe.c',
    'read/error.c',
    'read/fates.c',
    'read/logs.c',
    'read/merge.c',
    'read/narrate.c',
    'read/otf2/anchor.c',
    'read/playback.c',
    'read/program/assembly.c',
    'read/program/call-table.c',
    'read/program/calls.c',
    'read/program/causal-order.c',
    'read/program/describe-program.c',
    'read/program/drawing.c',
    'read/program/functions.c',
    'read/program/matching.c',
    'read/program/program.c',
    'read/program/recording.c',
    'read/program/slice.c',
    'read/program/steps.c',
    'read/program/timeline.c',
    'read/program/times.c',
    'read/rank-file.c',
    'read/replay.c',
    'read/results.c',
    'read/safe-write.c',
    'read/samples.c',
    'read/seal.c',
    'read/states.c',
    'read/step-traffic.c',
    'read/teaching/describe-cost.c',
    'read/teaching/describe-message.c',
    'read/teaching/lineage.c',
    'read/teaching/prediction.c',
    'read/teaching/pseudocode.c',
    'read/teaching/sources.c',
    'read/teaching/views.c',
    'read/plain-text.c',
    'read/trace-file.c',
    'read/trace.c',
  ),
  otf2_sources,
  c_args: cluster_api_args,
  include_directories: read_folders,
  dependencies: [traces_write_dep, gio_dep, config_dep, otf2_dep],
)
traces_read_dep = declare_dependency(
  link_with: traces_read_lib,
  include_directories: read_folders,
  dependencies: [traces_write_dep, gio_dep],
)
