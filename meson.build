project(
  'mpiviz',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>= 0.61',
  # Meson before 1.4 knows C23 only as c2x.
  default_options: ['c_std=c2x', 'warning_level=3', 'debug=true', 'optimization=3'],
)

cc = meson.get_compiler('c')
oldest_compilers = {'gcc': '16', 'clang': '22'}
if cc.version().version_compare('< ' + oldest_compilers.get(cc.get_id(), '0'))
  error('MPIViz is written in C23, and needs GCC 16 or clang 22. This is @0@ @1@; remove the build folder, and set CC to choose another.'
    .format(cc.get_id(), cc.version()))
endif
app_id = 'org.mpiviz.MPIViz'
is_linux = host_machine.system() == 'linux'
python3 = import('python').find_installation()

add_project_arguments(
  '-D_GNU_SOURCE',
  cc.get_supported_arguments(
    '-ffp-contract=off', # A fused multiply-add would give other bits on other processors.
    '-Wconversion',
    '-Wdouble-promotion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wno-enum-float-conversion', # An enum with no name holds plain numbers.
    '-Wno-missing-field-initializers', # The rest of a struct is zero.
    '-Wno-unused-parameter', # Callbacks and schedules share their signatures.
  ),
  language: 'c',
)

# Clusters run old systems, so all but viz/ keeps to this API.
cluster_api_args = [
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56',
]

libc_dep = declare_dependency(
  dependencies: [cc.find_library('m', required: false), dependency('intl')],
)
gio_dep = dependency('gio-2.0', version: '>= 2.56', include_type: 'system')
zstd_dep = dependency('libzstd', version: '>= 1.3', include_type: 'system')
adwaita_dep = dependency(
  'libadwaita-1',
  version: '>= 1.2',
  required: get_option('gui'),
  include_type: 'system',
)
mpi_option = get_option('mpi').require(is_linux, error_message: 'Ranks and the recorder need Linux')
if get_option('mpi-package') == ''
  mpi_dep = dependency('mpi', language: 'c', required: mpi_option, include_type: 'system')
else
  mpi_dep = dependency(get_option('mpi-package'), include_type: 'system')
endif
if mpi_dep.found() and cc.get_define('MPICH', prefix: '#include <mpi.h>', dependencies: mpi_dep) != ''
  # gcc takes its MPI_STATUSES_IGNORE for an array with no room.
  add_project_arguments(cc.get_supported_arguments('-Wno-stringop-overflow'), language: 'c')
endif
otf2_dep = dependency('otf2', version: '>= 3.0', required: get_option('otf2'), include_type: 'system')
libdw_dep = dependency(
  'libdw',
  version: '>= 0.171',
  required: get_option('libdw').require(is_linux, error_message: 'libdw needs Linux'),
  include_type: 'system',
)
verbs_dep = dependency(
  'libibverbs',
  required: get_option('verbs').require(mpi_dep.found(), error_message: 'MPI starts verbs up'),
  include_type: 'system',
)

# The programs find each other and their data by relative paths, so an installation can move.
prefix = get_option('prefix')
folders = {
  'BIN': prefix / get_option('bindir'),
  'LIBEXEC': prefix / get_option('libexecdir') / 'mpiviz',
  'DATA': prefix / get_option('datadir'),
}
config = configuration_data()
foreach from, to : {'BIN': ['LIBEXEC', 'DATA'], 'LIBEXEC': ['DATA']}
  foreach target : to
    way = run_command(
      python3,
      ['-c', 'import os, sys; print(os.path.relpath(*sys.argv[1:]))', folders[target], folders[from]],
      check: true,
    )
    config.set_quoted('MV_@0@_TO_@1@'.format(from, target), way.stdout().strip())
  endforeach
endforeach
config.set_quoted('GETTEXT_PACKAGE', 'mpiviz')
config.set_quoted('MV_APP_ID', app_id)
config.set_quoted('MV_LOCALE_DIR', prefix / get_option('localedir'))
config.set_quoted('MV_VERSION', meson.project_version())
if mpi_dep.found()
  # The recorder fits only programs that load a library of this name.
  probe = cc.run(files('engine/record/library-name.c'), dependencies: [mpi_dep, cc.find_library('dl')], args: '-D_GNU_SOURCE')
  config.set_quoted('MV_MPI_LIBRARY', probe.stdout().strip())
endif
config.set10('MV_HAVE_LIBDW', libdw_dep.found())
config.set10('MV_HAVE_VERBS', verbs_dep.found())
configure_file(output: 'config.h', configuration: config)
config_dep = declare_dependency(include_directories: '.')

# Each folder uses only those before it.
subdir('base')
subdir('algorithms')
subdir('traces')
subdir('analysis')
subdir('engine')
subdir('viz')
if adwaita_dep.found()
  subdir('data/schemas')
endif
subdir('cli')
if find_program('msgfmt', required: false).found()
  subdir('po')
endif

# The programs are declared here so that they lie side by side in the build folder.
mpiviz = executable('mpiviz', dependencies: cli_program_dep, install: true)
programs = [mpiviz]
in_libexec = {'install': true, 'install_dir': folders['LIBEXEC']}
if mpi_dep.found()
  programs += [
    executable('mpiviz-rank', dependencies: rank_program_dep, kwargs: in_libexec),
    executable('mpiviz-checker', dependencies: checker_program_dep, kwargs: in_libexec),
    executable('mpiviz-grader', dependencies: grader_program_dep, kwargs: in_libexec),
    executable('mpiviz-agent', dependencies: agent_program_dep, kwargs: in_libexec),
    shared_module('mpiviz-preload', dependencies: preload_module_dep, kwargs: in_libexec),
    shared_module('mpiviz-record', dependencies: record_module_dep, kwargs: in_libexec),
  ]
endif
if adwaita_dep.found()
  programs += [
    compiled_schema,
    executable('mpiviz-draw', dependencies: draw_program_dep, kwargs: in_libexec),
    executable('mpiviz-window', dependencies: window_program_dep, kwargs: in_libexec),
  ]
endif
alias_target('programs', programs)
subdir('data')
install_data('README.md', 'CHANGELOG.md', install_dir: folders['DATA'] / 'doc/mpiviz')
install_subdir('docs', install_dir: folders['DATA'] / 'doc/mpiviz', exclude_files: ['images/capture', 'write-catalogue'])
if get_option('tests')
  subdir('tests')
endif

summary(
  {
    'Window': adwaita_dep.found(),
    'MPI': mpi_dep.found(),
    'Verbs': verbs_dep.found(),
    'OTF2': otf2_dep.found(),
    'Source lines (libdw)': libdw_dep.found(),
  },
  bool_yn: true,
)
