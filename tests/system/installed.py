"""What the tests of installations share: an ordinary user, and the job that each must do."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import recording  # noqa: F401 (It lets mpirun start more ranks than there are cores.)
from harness import TESTS, Case, wait_until
from window import RANK_0

TOP = TESTS.parent
NOBODY = 65534
BARRIER = "#include <mpi.h>\nint main(void) { MPI_Init(0, 0); MPI_Barrier(MPI_COMM_WORLD); " \
          "return MPI_Finalize(); }\n"


def make_folder(add_cleanup):
    """A folder that every user can reach, as $TMPDIR may not be."""
    folder = Path(tempfile.mkdtemp(prefix="mpiviz-test-", dir="/tmp")).resolve()
    add_cleanup(shutil.rmtree, folder)
    folder.chmod(0o755)
    return folder


def copy_source(target):
    shutil.copytree(TOP, target, symlinks=True, ignore=lambda folder, names: [
        name for name in names if Path(folder) == TOP and name.startswith(("build", ".git"))])


def give_away(folder):
    """Root's files become the ordinary user's."""
    if os.geteuid() == 0:
        subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", folder], check=True)


def as_user(home):
    """The words before a command that run it in this home folder, and not as root."""
    drop = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    mpi = [f"{name}={value}" for name, value in os.environ.items()
           if name.startswith(("OMPI_MCA", "PRTE_MCA", "HWLOC"))]
    return [*drop * (os.geteuid() == 0), "env", "-C", str(home), "-u", "DBUS_SESSION_BUS_ADDRESS",
            "-u", "XDG_RUNTIME_DIR", f"HOME={home}", "TMPDIR=/tmp", "GTK_A11Y=none",
            "GSK_RENDERER=cairo", *mpi]


class InstalledCase(Case):
    """Subclasses set `user`, the words before the user's commands, and `home`, where those run."""

    def do(self, *command, **options):
        return self.call(*self.user, *command, **options)

    def ask(self, *command):
        return json.loads(self.do(*command, "--json").stdout)

    def assert_records(self, mpiviz):
        (self.home / "barrier.c").write_text(BARRIER)
        self.do("mpicc", "barrier.c", "-o", "barrier")
        self.do(mpiviz, "record", "-o", "recorded.mpiviz", "--", "mpirun", "-n", 2, "./barrier")
        recorded = self.ask(mpiviz, "show", "recorded.mpiviz")
        self.assertEqual((recorded["complete"], recorded["function"]), (True, "MPI_Barrier"))

    def assert_computes(self, mpiviz):
        """The part of the main job that a cluster does."""
        self.assertEqual(self.ask(mpiviz, "simulate", "reduce", "-n", 4)["result"][0], [10])
        run = self.ask(mpiviz, "run", "allreduce", "-n", 4, "-o", "run.mpiviz")
        self.assertEqual((run["source"], run["result"]), ("mpi", [[10]] * 4))
        self.assertEqual(self.ask(mpiviz, "show", "run.mpiviz")["messages"], run["messages"])
        self.assert_records(mpiviz)

        (self.home / "mine.c").write_text((TESTS / "students/bcast-binomial.c").read_text())
        in_chroot = hasattr(self, "root")  # There the system allows no sandbox.
        self.assertTrue(self.ask(mpiviz, "check", "broadcast", "mine.c", "-n", "2,3",
                                 *["--no-sandbox"] * in_chroot)["passed"])

        self.do(mpiviz, "export", "run.mpiviz", "-o", "run.otf2")
        self.assertEqual(self.ask(mpiviz, "show", "run.otf2")["message_count"], 8)
        self.do(mpiviz, "export", "recorded-deadlock", "-o", "example.mpiviz")

    def assert_draws(self, mpiviz):
        """The rest of the main job."""
        self.do(mpiviz, "export", "run.mpiviz", "-o", "run.png")
        self.assertEqual((self.home / "run.png").read_bytes()[1:4], b"PNG")
        for subject in "run.mpiviz", "2-any-corner":
            self.assert_opens_window(mpiviz, subject)

    def assert_opens_window(self, *command, user=None, timeout=60):
        """Judges by the screen, since another user's window is on no bus of ours."""
        def shows_a_rank():
            screen = ["import", "-silent", "-window", "root", "-depth", "8", "rgb:-"]
            return bytes(RANK_0) * 20 in subprocess.check_output(screen)

        self.assertFalse(shows_a_rank())
        with open(self.folder / "window.log", "w+") as log:
            process = subprocess.Popen([*(user or self.user), *command], stdin=subprocess.DEVNULL,
                                       stdout=log, stderr=log, start_new_session=True)
            self.addCleanup(lambda: process.poll() is None and os.killpg(process.pid, 9))
            wait_until(lambda: process.poll() is not None or shows_a_rank(), "a picture", timeout)
            if process.poll() is None:
                # Moving the pointer there would start a tooltip's timer; see window.py.
                self.call("xdotool", "search", "--onlyvisible", "--name", "MPIViz",
                          "windowfocus", "--sync")
                self.call("xdotool", "key", "ctrl+q")
                process.wait(60)
            else:
                self.fail(f"No window: {Path(log.name).read_text()[-3000:]}")
        said = Path(log.name).read_text()
        self.assertEqual(process.returncode, 0, said[-3000:])
        self.assertNotRegex(said, "CRITICAL|(Gtk|Adwaita)-WARNING")
        wait_until(lambda: not shows_a_rank(), "the window to go")
