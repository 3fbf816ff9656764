playback_lib = static_library(
  'playback',
  files(
    'locations.c',
    'cell-labels.c',
    'cells-from-ranges.c',
    'cells-from-signals.c',
    'cells-from-values.c',
    'cells.c',
    'contents.c',
    'make-playback.c',
    'playback.c',
    'replay.c',
    'results.c',
    'runs.c',
    'states.c',
    'step-traffic.c',
  ),
  c_args: cluster_api_args,
  dependencies: [model_dep],
)
playback_dep = declare_dependency(link_with: playback_lib, dependencies: [model_dep, profile_dep])
