# The window reads a compiled copy that lies beside its other data, so an installation can move.
schema = files(app_id + '.gschema.xml')
compiled_schema = custom_target(
  input: schema,
  output: 'gschemas.compiled',
  command: [find_program('glib-compile-schemas'), '--strict', '--targetdir', '@OUTDIR@', meson.current_source_dir()],
  install: true,
  install_dir: get_option('datadir') / 'mpiviz/schemas',
)
install_data(schema, install_dir: get_option('datadir') / 'glib-2.0/schemas')
