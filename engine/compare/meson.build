compare_lib = static_library(
  'compare',
  files(
    'bounds.c',
    'compare.c',
    'comparison.c',
    'crossovers.c',
    'describe-comparison.c',
    'measure.c',
    'plot-comparison.c',
    'table.c',
  ),
  c_args: cluster_api_args,
  dependencies: [launch_dep, analysis_dep],
)
compare_dep = declare_dependency(link_with: compare_lib, dependencies: [launch_dep, analysis_dep])
