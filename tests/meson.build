test_env = {
  'G_TEST_SRCDIR': meson.current_source_dir(),
  'G_TEST_BUILDDIR': meson.current_build_dir(),
  'G_SLICE': 'always-malloc',
  'MPIVIZ_BUILD': meson.project_build_root(),
  'LSAN_OPTIONS': 'suppressions=' + meson.current_source_dir() / 'data/leaks.txt',
  'UBSAN_OPTIONS': 'halt_on_error=1:print_stacktrace=1',
}
support_dep = declare_dependency(
  link_with: static_library('support', 'unit/support.c', dependencies: teaching_dep),
  dependencies: teaching_dep,
)

# By the folder that they test.
unit_tests = {
  'base': ['large-memory'],
  'algorithms': ['network', 'ranges', 'scenario', 'textbook', 'verifier'],
  'traces': ['cells', 'chunks', 'merge', 'model', 'playback', 'profile', 'program', 'shapes', 'trace-file'],
  'analysis': ['faults', 'words'],
  'engine': ['assignment', 'bounds', 'hosts', 'limits', 'statement'],
  'viz/teaching': ['question', 'teaching'],
}
unit_dep = support_dep
if adwaita_dep.found()
  unit_tests += {
    'viz/draw': [
      'charts',
      'curves',
      'graph-shapes',
      'labels',
      'overview',
      'painter',
      'picture',
      'thumbnail',
    ],
    'viz/export': ['slides'],
    'viz/window': ['loader', 'session', 'source-file'],
  }
  unit_dep = [support_dep, window_dep]
endif
foreach folder, names : unit_tests
  foreach name : names
    program = executable('test-' + name, 'unit' / folder / 'test-' + name + '.c', dependencies: folder.startswith('viz') ? unit_dep : support_dep)
    test(name, program, suite: 'unit', protocol: 'tap', env: test_env, timeout: 600, priority: name == 'verifier' ? 1 : 0)
  endforeach
endforeach

if libdw_dep.found()
  program = executable(
    'test-sites',
    'unit/engine/test-sites.c',
    files('../engine/record/python.c', '../engine/record/site-modules.c', '../engine/record/sites.c'),
    c_args: '-g',
    export_dynamic: true,
    dependencies: [support_dep, dependency('threads'), cc.find_library('dl')],
  )
  test('call-sites', program, suite: 'unit', protocol: 'tap', env: test_env)
endif

helpers = []
if adwaita_dep.found()
  subdir('fuzz')
  executable('frames', 'bench/frames.c', dependencies: export_dep, build_by_default: false)
  helpers += executable('drag-source', 'system/drag-source.c', dependencies: adwaita_dep)
  helpers += executable('monkey', 'system/monkey.c', dependencies: window_dep)
endif
if mpi_dep.found()
  helpers += shared_module('faults', 'system/faults.c', dependencies: mpi_dep)
  catalogue_runs = executable('test-catalogue-runs', 'system/test-catalogue-runs.c', dependencies: support_dep)
  helpers += catalogue_runs
  recorded = [
    executable('wire', 'open-mpi/wire.c', dependencies: mpi_dep),
    executable('exercise', 'programs/exercise.c', dependencies: [mpi_dep, dependency('threads')]),
    executable('rank-calls', 'programs/rank-calls.c', dependencies: [mpi_dep, dependency('threads')]),
  ]
  helpers += recorded
  alias_target('recorded', recorded)
  # Only mpiviz check compiles the students' files. This tells the linter where their headers are.
  static_library('student', 'students/scan-chain.c', dependencies: mpi_dep, c_args: '-w', build_by_default: false)
  static_library('sites', 'sites/calls.c', dependencies: mpi_dep, build_by_default: false) # Likewise.
  foreach name : ['calls', 'pingpong']
    executable(name, 'bench/' + name + '.c', dependencies: mpi_dep, build_by_default: false)
  endforeach
  foreach name, arguments : {
    'mpi': ['mpi', 'send', '1', '2', '3', '6', '8', '16'],
    'rma-put': ['rma', 'write', '1', '2', '3', '6', '8'],
    'rma-get': ['rma', 'read', '2', '7'],
  }
    test(
      name,
      catalogue_runs,
      args: [mpiviz, arguments],
      depends: programs,
      suite: 'system',
      protocol: 'tap',
      is_parallel: false,
      timeout: 900,
    )
  endforeach
endif

# The system's Python comes first, since only it has the distribution's pyatspi.
python = find_program('/usr/bin/python3', 'python3')
# These leave a core free, so they run side by side. The others start jobs that need every core.
light_tests = ['lecture', 'window', 'stress', 'overview', 'catalogue', 'export', 'cli', 'desktop']
light_tests += ['pages', 'algorithm_files']
light_tests += ['course', 'layout', 'portability', 'released', 'shells', 'translations', 'worksheet']
system_tests = light_tests + ['answers', 'builds', 'check', 'cluster', 'debian', 'docs', 'faults']
system_tests += ['grading', 'install', 'long_runs', 'names', 'otf2', 'profile', 'record', 'record_calls', 'run']
system_tests += ['sites', 'transparency']
suites = {'builds': 'installing', 'cluster': 'cluster', 'debian': 'installing'}
foreach name : ['check', 'grading', 'install', 'lecture', 'long_runs', 'sites', 'stress', 'transparency']
  suites += {name: 'slow'}
endforeach
foreach name : system_tests
  test(
    name,
    python,
    args: ['-B', files('system/test_' + name + '.py')],
    depends: [programs, made_data, helpers],
    suite: suites.get(name, 'system'),
    protocol: 'tap',
    env: test_env,
    is_parallel: name in light_tests,
    timeout: suites.get(name, '') == 'installing' ? 5400 : 1500,
  )
endforeach
