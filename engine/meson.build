engine_user_lib = static_library(
  'engine-user',
  files(
    'user/command.c',
    'user/cost-model.c',
    'user/fetch.c',
    'user/host-list.c',
    'user/launch.c',
    'user/machine-file.c',
    'user/programs.c',
    'user/run.c',
    'user/scheduler.c',
    'user/simulation-check.c',
    'user/simulator.c',
    'user/switches.c',
  ),
  c_args: cluster_api_args,
  dependencies: [traces_read_dep, config_dep],
)
engine_user_dep = declare_dependency(
  link_with: engine_user_lib,
  include_directories: 'user',
  dependencies: [traces_read_dep, config_dep],
)

if mpi_dep.found()
  rank_sources = files(
    'rank/clock.c',
    'rank/courier.c',
    'rank/executor.c',
    'rank/job.c',
    'rank/library-check.c',
    'rank/main.c',
    'rank/measure.c',
    'rank/one-sided.c',
    'rank/plan.c',
    'rank/transport-mpi.c',
    'rank/transport-rma.c',
    'rank/watchdog.c',
  )
  if verbs_dep.found()
    rank_sources += files('rank/transport-verbs.c', 'rank/verbs-port.c')
  endif
  rank_program_dep = declare_dependency(
    sources: rank_sources,
    include_directories: '.',
    dependencies: [traces_write_dep, config_dep, mpi_dep, verbs_dep, dependency('threads')],
  )
endif
