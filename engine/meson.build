user_folders = include_directories('check', 'user', 'user/compare', 'user/grading', 'user/teaching')
engine_user_lib = static_library(
  'engine-user',
  files(
    'check/cases.c',
    'user/capacity.c',
    'user/command.c',
    'user/compare/compare.c',
    'user/compare/crossovers.c',
    'user/compare/describe-comparison.c',
    'user/compare/measure.c',
    'user/cost-model.c',
    'user/fetch.c',
    'user/grading/check.c',
    'user/grading/compile.c',
    'user/grading/describe-grade.c',
    'user/grading/grade-cost.c',
    'user/grading/grade.c',
    'user/grading/hearsay.c',
    'user/host-list.c',
    'user/launch.c',
    'user/listener.c',
    'user/machine-file.c',
    'user/options.c',
    is_linux ? 'user/processes-linux.c' : 'user/processes-elsewhere.c',
    'user/programs.c',
    'user/record.c',
    'user/run.c',
    'user/scheduler.c',
    'user/simulation-check.c',
    'user/simulator.c',
    'user/switches.c',
    'user/teaching/companion.c',
    'user/teaching/exercise.c',
    'user/teaching/lesson.c',
    'user/teaching/shipped.c',
    'user/teaching/showing.c',
    'user/text-file.c',
  ),
  c_args: cluster_api_args,
  include_directories: user_folders,
  dependencies: [traces_read_dep, config_dep],
)
engine_user_dep = declare_dependency(
  link_with: engine_user_lib,
  include_directories: user_folders,
  dependencies: [traces_read_dep, config_dep],
)

if mpi_dep.found()
  # What every rank needs, whether it runs the catalogue or a recorded program.
  rank_dependencies = [traces_write_dep, config_dep, mpi_dep, dependency('threads')]
  engine_rank_dep = declare_dependency(
    link_with: static_library(
      'engine-rank',
      files('rank/clock.c', 'rank/courier.c', 'rank/job.c', 'rank/say.c', 'rank/watchdog.c'),
      dependencies: rank_dependencies,
    ),
    include_directories: ['.', 'rank'],
    dependencies: rank_dependencies,
  )

  rank_sources = files(
    'rank/executor.c',
    'rank/library-check.c',
    'rank/library.c',
    'rank/main.c',
    'rank/measure.c',
    'rank/one-sided.c',
    'rank/plan.c',
    'rank/transport-mpi.c',
    'rank/transport-rma.c',
  )
  if verbs_dep.found()
    rank_sources += files('rank/transport-verbs.c', 'rank/verbs-port.c')
  endif
  rank_program_dep = declare_dependency(
    sources: rank_sources,
    dependencies: [engine_rank_dep, verbs_dep],
  )

  checker_program_dep = declare_dependency(
    sources: files('check/cases.c', 'check/main.c', 'check/trial.c'),
    dependencies: [engine_rank_dep, cc.find_library('dl')],
  )

  # Only what the recorder marks is exported, so that none of its names meets the program's.
  hidden_dep = declare_dependency(
    compile_args: '-fvisibility=hidden',
    link_args: '-Wl,--exclude-libs,ALL',
    include_directories: '.',
    dependencies: [traces_write_dep, config_dep, cc.find_library('dl')],
  )
  agent_program_dep = declare_dependency(sources: files('record/agent.c'), dependencies: hidden_dep)
  preload_module_dep = declare_dependency(
    sources: files('record/preload.c'),
    compile_args: '-fexceptions',
    dependencies: hidden_dep,
  )
  record_module_dep = declare_dependency(
    sources: files(
      'record/calls.c',
      'record/collectives.c',
      'record/communicators.c',
      'record/handles.c',
      'record/lifetime.c',
      'record/management.c',
      'record/open-mpi-layout.c',
      'record/open-mpi.c',
      'record/point-to-point.c',
      'record/quick-clock.c',
      'record/recorder.c',
      'record/refusals.c',
      'record/requests.c',
      'record/payloads.c',
      'record/windows.c',
    ),
    # A message waits for these small functions, so they are inlined across files.
    compile_args: cc.get_supported_arguments('-flto', '-fno-plt'),
    link_args: cc.get_supported_link_arguments('-flto', '-flto-partition=one'),
    dependencies: [engine_rank_dep, hidden_dep],
  )
endif
