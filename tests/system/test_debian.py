"""In a fresh minimal Debian: the packages that `./dev package` made, and the README's commands."""

import os
import re
import shutil
import subprocess

import harness
from harness import TOOLS, needs
from installed import NOBODY, TOP, InstalledCase, as_user, give_away, make_folder
from window import PROGRAMS

IN_DEBIAN = TOOLS / "in-debian"


@needs("debootstrap", "git", *PROGRAMS, heavy=True)
class FreshDebian(InstalledCase):
    @classmethod
    def setUpClass(cls):
        cls.base = make_folder(cls.addClassCleanup) / "base"
        subprocess.run([IN_DEBIAN, cls.base, "apt-get", "update"], check=True, stdout=2)

    def setUp(self):
        super().setUp()
        self.root = self.folder / "debian"
        self.call("cp", "-a", self.base, self.root)
        self.home = self.root / "home/student"
        self.home.mkdir()
        give_away(self.home)
        self.user = [IN_DEBIAN, self.root, *as_user("/home/student")]

    def as_root(self, *command):
        return self.call(IN_DEBIAN, self.root, *command)

    def install(self, *packages):
        self.as_root("apt-get", "install", "--yes", "--no-install-recommends", *packages)

    def install_ours(self, name):
        path, = (TOP / "build-packages").glob(f"{name}_*.deb")
        shutil.copy(path, self.root / "tmp")
        self.install(f"/tmp/{path.name}")

    def test_the_packages(self):
        self.install_ours("mpiviz")
        self.assertEqual(self.ask("mpiviz", "run", "allreduce", "-n", 2)["result"], [[3]] * 2)
        for words in [], ["export", "scatter", "-o", "a.svg"]:
            self.assert_refused(self.do("mpiviz", *words, status=2), "the package mpiviz-gui")

        recommended = self.as_root("dpkg-query", "--show", "--showformat=${Recommends}", "mpiviz")
        self.install(*recommended.stdout.split(", "))
        self.assertNotRegex(self.as_root("dpkg-query", "--show").stdout, "gtk|cairo|pango")
        self.assert_computes("mpiviz")

        self.install_ours("mpiviz-gui")
        self.assert_draws("mpiviz")
        self.assertIn("*.mpiviz", (self.root / "usr/share/mime/globs2").read_text())

        self.as_root("apt-get", "purge", "--yes", "mpiviz", "mpiviz-gui")
        self.assertEqual([*(self.root / "usr").rglob("*mpiviz*")], [])

    def test_the_readme_in_a_clone(self):
        self.install("git", "sudo")
        (self.root / "etc/sudoers.d/student").write_text(f"#{NOBODY} ALL=(ALL) NOPASSWD: ALL\n")
        self.call("git", "clone", "--bare", f"file://{TOP}", self.root / "srv/mpiviz.git")
        give_away(self.root / "srv/mpiviz.git")
        self.do("git", "clone", "file:///srv/mpiviz.git")

        readme = (self.home / "mpiviz/README.md").read_text()
        commands = re.search("```sh\n(.*?)```", readme, re.S)[1].splitlines()
        self.assertEqual(len(commands), 2)
        # A new user has none of the settings that the tests give mpirun.
        plain = [word for word in self.user if not re.match("OMPI|PRTE|HWLOC", os.fspath(word))]
        for command in commands:
            self.assert_opens_window("sh", "-c", f"cd mpiviz; {command}", user=plain, timeout=2400)
        self.assertEqual(self.ask("mpiviz/dev", "run", "show", "mpiviz/a.mpiviz")["source"], "mpi")

        self.do("meson", "install", "-C", "mpiviz/build", "--destdir", "/home/student/stage")
        shutil.rmtree(self.home / "mpiviz")
        self.assert_computes("stage/usr/local/bin/mpiviz")
        self.assert_draws("stage/usr/local/bin/mpiviz")


harness.main()
