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
draw_lib = static_library(
  'draw',
  files(
    'draw/arrange-binomial-tree.c',
    'draw/arrange-hosts.c',
    'draw/arrange-network.c',
    'draw/arrange-own-tree.c',
    'draw/arrows.c',
    'draw/camera.c',
    'draw/cards.c',
    'draw/glyphs.c',
    'draw/layout.c',
    'draw/palette.c',
    'draw/payloads.c',
    'draw/pen.c',
    'draw/picture.c',
    'draw/route.c',
    'draw/scene.c',
    'draw/wiring.c',
  ),
  c_args: desktop_api_args,
  dependencies: draw_dependencies,
)
draw_dep = declare_dependency(
  link_with: draw_lib,
  include_directories: 'draw',
  dependencies: draw_dependencies,
)

# Generated code is not held to our warnings.
resources_lib = static_library(
  'resources',
  import('gnome').compile_resources('resources', 'window/window.gresource.xml', source_dir: 'window'),
  c_args: '-w',
  dependencies: gio_dep,
)

window_program_dep = declare_dependency(
  sources: files(
    'window/actions.c',
    'window/call-list.c',
    'window/canvas-input.c',
    'window/canvas.c',
    'window/chooser.c',
    'window/code-pane.c',
    'window/dialogs.c',
    'window/history.c',
    'window/legend.c',
    'window/main.c',
    'window/scenario-panel.c',
    'window/session.c',
    'window/step-bar.c',
    'window/tasks.c',
    'window/trace-menus.c',
    'window/window.c',
  ),
  compile_args: desktop_api_args,
  link_whole: resources_lib,
  dependencies: [draw_dep, engine_user_dep, adwaita_dep],
)
