subdir('languages')
subdir('class')

check_lib = static_library(
  'check',
  files(
    'cases.c',
    'check.c',
    'compile.c',
    'contract.c',
    'describe-grade.c',
    'grade-cost.c',
    'grade.c',
    'vector-clocks.c',
  ) + language_sources + class_sources,
  c_args: cluster_api_args,
  dependencies: [launch_dep, analysis_dep],
)
check_dep = declare_dependency(link_with: check_lib, dependencies: [launch_dep, analysis_dep])

if mpi_dep.found()
  checker_program_dep = declare_dependency(
    sources: files('cases.c', 'checker/main.c', 'checker/trial.c'),
    dependencies: [engine_rank_dep, cc.find_library('dl')],
  )
endif
