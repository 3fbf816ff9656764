"""The cluster's build: no window, installed into a home folder."""

import json
import shutil

import harness
from harness import needs
from recording import EXERCISE, RecordingCase


@needs("meson", "mpirun", "mpiviz-rank")
class Install(RecordingCase):
    def test_without_the_window(self):
        prefix = self.folder / "my home"
        self.call("meson", "setup", "build", harness.TESTS.parent, "--prefix", prefix,
                  "-Dgui=disabled", "-Dtests=false", "--buildtype=plain")
        self.call("meson", "install", "-C", "build")
        commands = (self.folder / "build" / "compile_commands.json").read_text()
        self.assertNotRegex(commands, "gtk|cairo|pango")
        shutil.rmtree(self.folder / "build")

        mpiviz = prefix.rename(self.folder / "moved home") / "bin" / "mpiviz"
        self.assertNotRegex(self.call("ldd", mpiviz).stdout, "gtk|cairo|libmpi")
        trace = json.loads(self.call(mpiviz, "run", "allreduce", "--json").stdout)
        self.assertEqual(trace["result"], [[36]] * 8)
        self.call(mpiviz, "record", "-o", "a.mpiviz", "--", "mpirun", "-n", 2, EXERCISE, "many", 3)
        self.assertEqual(self.whole_trace()["message_count"], 6)
        self.assert_refused(self.call(mpiviz, status=2), "built without its window")


harness.main()
