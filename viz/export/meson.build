# Generated code is not held to our warnings.
web_resources_lib = static_library(
  'web-resources',
  import('gnome').compile_resources(
    'web-resources',
    'web/web.gresource.xml',
    source_dir: 'web',
    c_name: 'mv_web',
  ),
  c_args: '-w',
  dependencies: gio_dep,
)

export_lib = static_library(
  'export',
  files(
    'lesson-slides.c',
    'overview-page.c',
    'sequence.c',
    'sheet.c',
    'slide.c',
    'slides.c',
    'web/folder.c',
    'web/holdings.c',
    'web/html.c',
    'web/json-text.c',
    'web/page-data.c',
    'web/page-size.c',
    'web/pages.c',
    'web/pictures.c',
    'web/quiz.c',
    'web/site-map.c',
    'web/site.c',
    'worksheet-table.c',
    'worksheet.c',
  ),
  c_args: desktop_api_args,
  link_with: web_resources_lib,
  dependencies: [draw_dep],
)
export_dep = declare_dependency(link_with: export_lib, dependencies: [draw_dep])
