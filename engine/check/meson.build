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
    'findings.c',
    'grade-case.c',
    'grade-cost.c',
    'grade.c',
    'job.c',
    'scorecard.c',
    'shape.c',
    'vector-clocks.c',
  ) + language_sources + class_sources,
  c_args: cluster_api_args,
  dependencies: [launch_dep, analysis_dep],
)
check_dep = declare_dependency(link_with: check_lib, dependencies: [launch_dep, analysis_dep])

if mpi_dep.found()
  checker_program_dep = declare_dependency(
    sources: files(
      'checker/crashes.c',
      'checker/elements.c',
      'checker/forbidden.c',
      'checker/history.c',
      'checker/main.c',
      'checker/memory-errors.c',
      'checker/notice.c',
      'checker/pace.c',
      'checker/pending.c',
      'checker/referee.c',
      'checker/trial.c',
    ) + record_shared_sources,
    # It takes the place of some functions of the libraries, and the preloaded library calls it.
    compile_args: '-fvisibility=hidden',
    link_args: ['-rdynamic', '-Wl,--exclude-libs,ALL'],
    dependencies: [engine_rank_dep, cc.find_library('dl')],
  )
endif
