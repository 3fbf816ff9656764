# Only what the recorder marks is exported, so that none of its names meets the program's.
hidden_dep = declare_dependency(
  compile_args: '-fvisibility=hidden',
  link_args: '-Wl,--exclude-libs,ALL',
  dependencies: [format_dep, cc.find_library('dl')],
)
agent_program_dep = declare_dependency(sources: files('agent.c'), dependencies: hidden_dep)
preload_module_dep = declare_dependency(
  sources: files('preload.c', 'sanitizers.c'),
  compile_args: '-fexceptions',
  dependencies: hidden_dep,
)
# The checker uses these too.
record_shared_sources = files('bad-arguments.c', 'site-modules.c')
record_module_dep = declare_dependency(
  sources: files(
    'arguments.c',
    'bad-arguments.c',
    'collective-calls.c',
    'collectives.c',
    'communicators.c',
    'datatypes.c',
    'definitions.c',
    'files.c',
    'handles.c',
    'lifetime.c',
    'lock.c',
    'management.c',
    'open-mpi-layout.c',
    'open-mpi.c',
    'overlaps.c',
    'point-to-point.c',
    'quick-clock.c',
    'rank-calls.c',
    'recorder.c',
    'refusals.c',
    'repeats.c',
    'requests.c',
    'payloads.c',
    'python.c',
    'site-modules.c',
    'sites.c',
    'transfers.c',
    'waits.c',
    'windows.c',
  ),
  # A message waits for these small functions, so they are inlined across files.
  compile_args: cc.get_supported_arguments('-flto', '-fno-plt'),
  link_args: cc.get_supported_link_arguments('-flto', '-flto-partition=one'),
  dependencies: [engine_rank_dep, hidden_dep],
)
