"""What the tests of the real window share. Importing this moves a script to its own display."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import unittest

import harness
from harness import MPIVIZ, TOOLS, Case, needs

try:
    sys.path.append(str(TOOLS))
    import pyatspi
    import ui
except ImportError:
    ui = None

PROGRAMS = ["Xvfb", "xdotool", "import", "dbus-run-session"]
if "MPIVIZ_OWN_DISPLAY" not in os.environ and all(map(shutil.which, PROGRAMS)):
    os.environ.update(MPIVIZ_OWN_DISPLAY="1", SCREEN_SIZE="1376x800")  # A projector fits.
    os.execv(TOOLS / "with-display", ["with-display", sys.executable, *sys.argv])

BORDER = 5  # Around a window that has no window manager.
SHARED_LINK = (0xFF, 0xDF, 0x9E)
RANK_0 = (0x00, 0x72, 0xB2)


@needs("mpiviz-window", *PROGRAMS)
@unittest.skipUnless(ui or harness.EVERYTHING, "needs the Python module pyatspi")
class WindowCase(Case):
    def setUp(self):
        super().setUp()
        self.log = tempfile.TemporaryFile("a+", errors="replace")
        self.addCleanup(self.log.close)

    def start(self, *arguments, animations=False, first="Start", size=None, **env):
        settings = self.folder / "gtk-4.0" / "settings.ini"
        settings.parent.mkdir(exist_ok=True)
        settings.write_text(
            f"[Settings]\ngtk-font-name=Cantarell 11\ngtk-enable-animations={int(animations)}\n")
        if size:
            (self.folder / "mpiviz").mkdir(exist_ok=True)
            (self.folder / "mpiviz" / "settings.ini").write_text(
                f"[window]\nwidth={size[0]}\nheight={size[1]}\n")
        ui.xdotool("mousemove", 0, 0)
        self.process = subprocess.Popen([MPIVIZ, *arguments], cwd=self.folder, env={
            **os.environ, "G_DEBUG": "fatal-warnings", "XDG_DATA_HOME": str(self.folder),
            "XDG_CONFIG_HOME": str(self.folder), **env}, stderr=self.log)
        self.addCleanup(self.stop)
        self.app = ui.wait_for_app(self.process)
        ui.find(self.app, first, "label")
        self.status = ui.find(self.app, "Status", "label")

    def stop(self):
        """GTK 4.8 keeps a tooltip's timer after its window has gone, and complains if it fires."""
        was_running = self.process.poll() is None
        self.process.terminate()
        status = self.process.wait(60)
        self.log.seek(0)
        said = self.log.read()
        is_tooltip = was_running and "gdk_surface_get_device_position: assertion" in said
        self.assertEqual(status, -signal.SIGTRAP if is_tooltip else 0, said)

    def button(self, name):
        return ui.find(self.app, name, "push button")

    def press(self, name, then):
        ui.press(self.button(name))
        self.see(then)

    def see(self, pattern, timeout=15):
        def labels():
            return (ui.text(node) for _, node in ui.walk(self.app) if node.getRoleName() == "label")
        ui.wait_until(lambda: any(re.search(pattern, text) for text in labels()),
                      f"a label like {pattern}", timeout)

    def names(self):
        return {node.name for _, node in ui.walk(self.app)}

    def picture(self):
        return ui.find(self.app, "Picture", "image")

    def spoken(self):
        """What a screen reader says of the picture."""
        picture = self.picture()
        picture.clearCache()
        return picture.description

    def see_step(self, heading):
        """History has the headings of other steps too, so this asks the picture."""
        ui.wait_until(lambda: self.spoken().startswith(f"{heading}. "), heading)

    def see_status(self, pattern):
        ui.wait_until(lambda: re.search(pattern, ui.text(self.status)), f"a status like {pattern}")

    def extents(self, node):
        box = node.queryComponent().getExtents(pyatspi.WINDOW_COORDS)
        return box.x + BORDER, box.y + BORDER, box.width, box.height

    def click(self, node):
        x, y, width, height = self.extents(node)
        ui.xdotool("mousemove", x + width // 2, y + height // 2, "click", 1)

    def pick(self, name, row):
        ui.xdotool("mousemove", 0, 0)  # A list selects the row that opens under the pointer.
        combo = ui.find(self.app, name, "combo box")
        ui.press(ui.find(combo, role="push button"))
        ui.find(combo, role="list")
        ui.xdotool("key", "Home", *["Down"] * row, "Return")
        ui.wait_until(lambda: all(node.getRoleName() != "list" for _, node in ui.walk(combo)))

    def open_menu(self, name):
        ui.press(ui.find(self.button(name)[0], role="push button"))

    def choose(self, menu, *path):
        self.open_menu(menu)
        for name in path:
            ui.press(ui.wait_until(lambda: next(
                (node for _, node in ui.walk(self.app)
                 if node.name == name and "menu item" in node.getRoleName()), None), name))

    def pick_algorithm(self, title):
        self.open_menu("Algorithm")
        gallery = ui.find(self.app, "Algorithms")
        entry = ui.find(gallery, title)

        def reached():
            ui.xdotool("key", "Tab")
            return entry.getState().contains(pyatspi.STATE_FOCUSED)
        ui.wait_until(reached, f"the focus on {title}")
        ui.xdotool("key", "Return")

    def unfold(self, name, within=None):
        """For More Choices, or a step's messages in History."""
        fold = ui.find(within or self.app, name, "push button")
        fold.queryAction().doAction(0)
        ui.wait_until(lambda: fold.getState().contains(pyatspi.STATE_EXPANDED), f"{name} to unfold")

    def type_into(self, name, text, enter=True):
        self.click(ui.find(self.app, name, "text"))
        ui.xdotool("key", "ctrl+a", "BackSpace", "type", text)
        ui.xdotool("key", *["Return"] if enter else ["Shift_L"])

    def pixels(self):
        x, y, width, height = self.extents(self.picture())
        rgb = subprocess.check_output(["import", "-silent", "-window", "root", "-crop",
                                       f"{width}x{height}+{x}+{y}", "-depth", "8", "rgb:-"])
        return rgb, x, y, width

    def outline(self, colour):
        """The box on screen around all pixels of a colour, as (x, y, width, height), or None."""
        rgb, left, top, width = self.pixels()
        places = [divmod(m.start() // 3, width) for m in re.finditer(re.escape(bytes(colour)), rgb)
                  if m.start() % 3 == 0]
        if not places:
            return None
        ys, xs = zip(*places)
        return left + min(xs), top + min(ys), max(xs) - min(xs), max(ys) - min(ys)

    def root_card(self):
        """The stripe under its value, at the start of a broadcast."""
        return ui.wait_until(lambda: self.outline(RANK_0), "the root's card")

    def drag(self, button, x, y, dx, dy):
        ui.xdotool("mousemove", x, y, "mousedown", button, "mousemove", x + dx // 2, y + dy // 2,
                   "mousemove", x + dx, y + dy, "mouseup", button)

    def hover_over_card(self, rank):
        """In the tree of 8 ranks with root 0, fitted to the default window."""
        x, y, width, height = self.extents(self.picture())
        column = [1.5, 0, 1, 1, 2.5, 2, 3, 3][rank]
        ui.xdotool("mousemove", int(x + width * (column + 0.5) / 4),
                   int(y + height * (bin(rank).count("1") + 0.5) / 4))

    def answer_file_dialog(self, title, path):
        ui.find(self.app, "GtkFileChooserWidget", timeout=60)
        ui.xdotool("search", "--sync", "--onlyvisible", "--name", title, "windowfocus", "--sync")
        ui.xdotool("key", "ctrl+l", "ctrl+a", "type", str(path))

        # The dialog ignores Enter until it has looked the name up. An Enter too many would reach
        # the button behind it, so each gets time to work.
        for _ in range(8):
            ui.xdotool("key", "Return")
            with contextlib.suppress(TimeoutError):
                ui.wait_until(lambda: "GtkFileChooserWidget" not in self.names(), timeout=3)
                return
        self.fail("The file dialog did not close.")
