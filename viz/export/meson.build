export_lib = static_library(
  'export',
  files(
    'overview-page.c',
    'sheet.c',
    'slide.c',
    'slides.c',
    'web-page.c',
    'worksheet-table.c',
    'worksheet.c',
  ),
  c_args: desktop_api_args,
  dependencies: [draw_dep],
)
export_dep = declare_dependency(link_with: export_lib, dependencies: [draw_dep])
