"""What a desktop reads of an installation passes its validators."""

import re
import shutil

import harness
from harness import BUILD, TESTS, Case, needs

APP = "org.mpiviz.MPIViz"


@needs("meson", "mpiviz-window")
class Desktop(Case):
    def setUp(self):
        super().setUp()
        self.call("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", self.folder)
        self.share = next(self.folder.rglob("metainfo")).parent

    @needs("desktop-file-validate")
    def test_desktop_entry(self):
        entry = self.share / f"applications/{APP}.desktop"
        self.assertEqual(self.call("desktop-file-validate", entry).stdout, "")
        icon = re.search("^Icon=(.*)", entry.read_text(), re.M)[1]
        self.assertTrue((self.share / f"icons/hicolor/scalable/apps/{icon}.svg").exists())

    @needs("appstreamcli")
    def test_metainfo(self):
        """Newer validators ask for a home page, which the project does not have."""
        result = self.call("appstreamcli", "validate", "--no-net",
                           self.share / f"metainfo/{APP}.metainfo.xml", status=None)
        faults = re.findall(r"^[EW]: \S+ (\S+)", result.stdout, re.M)
        self.assertEqual(faults, ["url-homepage-missing"] * (result.returncode != 0), result.stdout)

    @needs("update-mime-database", "gio")
    def test_types_by_name_and_by_content(self):
        own = {"XDG_DATA_HOME": str(self.share), "GIO_USE_VFS": "local"}
        self.assertEqual(self.call("update-mime-database", self.share / "mime", env=own).stderr, "")
        shutil.copy(TESTS / "data/v1-simulated.mpiviz", self.folder / "no-suffix")
        for path, kind in {"no-suffix": "application/x-mpiviz",
                           "mpiviz/examples/recorded-deadlock.mpiviz": "application/x-mpiviz",
                           "mpiviz/lessons/11-deadlock.lesson": "text/x-mpiviz-lesson"}.items():
            path = self.share / path if "/" in path else path
            info = self.call("gio", "info", "-a", "standard::content-type", path, env=own)
            self.assertIn(f"content-type: {kind}\n", info.stdout)

    @needs("glib-compile-schemas", "gsettings")
    def test_settings_schema(self):
        self.call("glib-compile-schemas", "--strict", self.share / "glib-2.0/schemas")
        for folder in "glib-2.0/schemas", "mpiviz/schemas":
            style = self.call("gsettings", "--schemadir", self.share / folder, "get", APP, "style",
                              env={"GSETTINGS_BACKEND": "memory"})
            self.assertEqual(style.stdout, "'system'\n")

    def test_every_example_and_lesson(self):
        for folder, pattern in ("examples", "*.mpiviz"), ("lessons", "*.lesson"):
            self.assertCountEqual(
                [path.name for path in (self.share / "mpiviz" / folder).iterdir()],
                [path.name for path in (TESTS.parent / "data" / folder).glob(pattern)])


harness.main()
