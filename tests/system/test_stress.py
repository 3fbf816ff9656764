"""The window under random actions. ./dev names a build with sanitizers, and how many seeds."""

import os
import shutil
from pathlib import Path

os.environ["SCREEN_SIZE"] = "1920x1200"  # With no window manager, nothing keeps a menu on screen.

import window  # noqa: E402
import harness  # noqa: E402
from harness import BUILD, MPIVIZ, TESTS, Case, needs, processes_naming, wait_until  # noqa: E402

MONKEY = Path(os.environ.get("MPIVIZ_SANITIZED_BUILD", BUILD)).resolve() / "tests" / "monkey"
SEEDS = int(os.environ.get("MPIVIZ_STRESS_SEEDS", 1))
ACTIONS = 1500


@needs("mpiviz-window", "mpiviz-rank", *window.PROGRAMS)
class Stress(Case):
    def gather_files(self):
        self.mpiviz("export alltoall -n 200 --algorithm pairwise -o long.otf2")
        shutil.copy(TESTS / "students" / "bcast-wrong-tag.c", self.folder)
        (self.folder / "junk.mpiviz").write_text("not a trace")
        traces = TESTS.parent / "traces"
        return [*sorted(traces.glob("examples/*.mpiviz")), *sorted(traces.glob("lessons/*.lesson")),
                TESTS / "data" / "v2-killed", "junk.mpiviz", "absent.mpiviz",
                *["long.otf2", "bcast-wrong-tag.c"] * 2]

    def test_no_crash_leak_or_leftover(self):
        files = self.gather_files()
        scratch = self.folder / "tmp"
        scratch.mkdir()
        # GTK 4.8 complains if a window goes while one of its tooltips is due.
        self.call("xdotool", "mousemove", 1919, 1199)
        for seed in range(1, SEEDS + 1):
            with self.subTest(seed=seed):
                self.call(MONKEY, MPIVIZ, seed, ACTIONS, *files, env={
                    "G_DEBUG": "fatal-criticals", "GDK_DEBUG": "gl-disable",
                    "TMPDIR": str(scratch),
                    "XDG_DATA_HOME": str(self.folder), "XDG_CONFIG_HOME": str(self.folder)})
                wait_until(lambda: not processes_naming(self.folder), "the ranks to end")
                self.assertEqual([*scratch.glob("mpiviz*"), *self.folder.glob("**/.*")], [])


harness.main()
