pango_dep = dependency('pangocairo', include_type: 'system')
painter_lib = static_library(
  'painter',
  files(
    'cairo-geometry.c',
    'cairo-painter.c',
    'painter.c',
    'shapes.c',
    'svg-painter.c',
    'text.c',
    'tikz-painter.c',
  ),
  c_args: desktop_api_args,
  dependencies: [teaching_dep, pango_dep],
)
