# Newer libraries then flag what Debian 12 lacks, and do not flag what it still needs.
desktop_api_args = [
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
]

draw_dependencies = [traces_read_dep, dependency('pangocairo', include_type: 'system')]
draw_folders = include_directories('draw', 'draw/charts', 'draw/graph', 'export')
draw_lib = static_library(
  'draw',
  files(
    'draw/arrows.c',
    'draw/camera.c',
    'draw/charts/chart.c',
    'draw/charts/curves.c',
    'draw/charts/lanes.c',
    'draw/charts/matrix.c',
    'draw/charts/memory.c',
    'draw/figure.c',
    'draw/glyphs.c',
    'draw/graph/arrange-binomial-tree.c',
    'draw/graph/arrange-cube.c',
    'draw/graph/arrange-hosts.c',
    'draw/graph/arrange-network.c',
    'draw/graph/arrange-own-tree.c',
    'draw/graph/cards.c',
    'draw/graph/layout.c',
    'draw/graph/payloads.c',
    'draw/graph/picture.c',
    'draw/graph/scene.c',
    'draw/graph/subtrees.c',
    'draw/graph/wiring.c',
    'draw/legend-entries.c',
    'draw/minimap.c',
    'draw/palette.c',
    'draw/pen.c',
    'draw/route.c',
    'draw/tikz.c',
    'export/sheet.c',
    'export/slides.c',
    'export/web-page.c',
    'export/worksheet.c',
  ),
  c_args: desktop_api_args,
  include_directories: draw_folders,
  dependencies: draw_dependencies,
)
draw_dep = declare_dependency(
  link_with: draw_lib,
  include_directories: draw_folders,
  dependencies: draw_dependencies,
)

# Generated code is not held to our warnings.
resources_lib = static_library(
  'resources',
  import('gnome').compile_resources('resources', 'window/window.gresource.xml', source_dir: 'window'),
  c_args: '-w',
  dependencies: gio_dep,
)

window_dependencies = [draw_dep, engine_user_dep, adwaita_dep]
window_lib = static_library(
  'window',
  files(
    'window/actions.c',
    'window/call-list.c',
    'window/canvas-input.c',
    'window/canvas.c',
    'window/check-dialog.c',
    'window/chooser.c',
    'window/code-pane.c',
    'window/compare-dialog.c',
    'window/dialogs.c',
    'window/director.c',
    'window/explain-pane.c',
    'window/exports.c',
    'window/files.c',
    'window/history.c',
    'window/inspector.c',
    'window/keys.c',
    'window/legend.c',
    'window/lesson-bar.c',
    'window/predict-bar.c',
    'window/preferences.c',
    'window/prose.c',
    'window/scenario-panel.c',
    'window/selection.c',
    'window/session.c',
    'window/step-bar.c',
    'window/tasks.c',
    'window/trace-menus.c',
    'window/viewer.c',
    'window/window.c',
  ),
  c_args: desktop_api_args,
  dependencies: window_dependencies,
)
window_dep = declare_dependency(
  compile_args: desktop_api_args,
  include_directories: 'window',
  link_with: window_lib,
  link_whole: resources_lib,
  dependencies: window_dependencies,
)
window_program_dep = declare_dependency(sources: files('window/main.c'), dependencies: window_dep)
