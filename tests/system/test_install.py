"""An ordinary user installs into a home folder with a space in its name, whole and in part."""

import shutil
import subprocess
from unittest import mock

import harness
from harness import needs
from installed import InstalledCase, as_user, copy_source, give_away, make_folder
from window import WindowCase

# One build folder serves all, in the order that compiles least. Verbs needs MPI.
VARIANTS = {"otf2": ["-Dotf2=disabled"], "verbs": ["-Dverbs=disabled"], "mpi": ["-Dmpi=disabled"],
            "gui": ["-Dmpi=enabled", "-Dgui=disabled"]}


@needs("meson", "mpicc", "mpirun", "mpiviz-rank", "mpiviz-window", "localedef", "otf2-print", "gio",
       "update-desktop-database")
class Home(InstalledCase, WindowCase):
    @classmethod
    def setUpClass(cls):
        cls.home = make_folder(cls.addClassCleanup) / "my home"
        cls.user = as_user(cls.home)
        cls.prefix = cls.home / ".local"
        copy_source(cls.home / "source")
        give_away(cls.home)

        cls.meson("setup", "build", "source", "--prefix", cls.prefix, "-Doptimization=0",
                  "-Ddebug=false", "-Dtests=false", "-Dwerror=true")
        cls.meson("install", "-C", "build")
        for feature, options in VARIANTS.items():  # These are also moved after installing.
            cls.meson("configure", "build", *options)
            cls.meson("install", "-C", "build", "--destdir", cls.home / "stage")
            (cls.home / "stage" / cls.prefix.relative_to("/")).rename(cls.home / f"no {feature}")
        cls.last_commands = (cls.home / "build/compile_commands.json").read_text()
        for name in "build", "source":
            shutil.rmtree(cls.home / name)

    @classmethod
    def meson(cls, *arguments):
        result = subprocess.run([*cls.user, "meson", *arguments], text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        assert result.returncode == 0, result.stdout[-5000:]

    def without(self, feature):
        return self.home / f"no {feature}/bin/mpiviz"

    def refusal(self, feature, words):
        return self.do(self.without(feature), *words.split(), status=2)

    def test_the_main_job(self):
        self.assert_computes(self.prefix / "bin/mpiviz")
        self.assert_draws(self.prefix / "bin/mpiviz")

    def test_a_double_click_opens_a_trace(self):
        self.do(self.prefix / "bin/mpiviz", "simulate", "scatter", "-o", "a trace.mpiviz")
        for kind in "application/x-mpiviz", "text/x-mpiviz-lesson":
            self.assertIn("org.mpiviz.MPIViz.desktop", self.do("gio", "mime", kind).stdout)
        # cat ends only when the window that gio started has closed the pipe.
        self.assert_opens_window("sh", "-c", "gio open 'a trace.mpiviz' | cat")

    def test_translations_are_found(self):
        self.do("localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8")
        german = {"LOCPATH": str(self.home), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": ""}
        for folder in "applications", "metainfo", "mime/packages":
            path, = (self.prefix / "share" / folder).glob("org.mpiviz.*")
            self.assertRegex(path.read_text(), r'Comment\[de\]=|xml:lang="de"')
        self.assertIn("Beispiele:", self.do(self.prefix / "bin/mpiviz", "-h", env=german).stdout)
        # A moved installation must not lean on the catalogues at its old place.
        shutil.rmtree(self.prefix / "share/locale")
        self.assertIn("Beispiele:", self.do(self.without("gui"), "-h", env=german).stdout)

    def test_without_otf2(self):
        self.assert_refused(self.refusal("otf2", "export scatter -o a.otf2"), "without OTF2")
        self.do(self.prefix / "bin/mpiviz", "export", "scatter", "-o", "b.otf2")
        self.assert_refused(self.refusal("otf2", "show b.otf2"), "without OTF2")

    def test_without_verbs(self):
        self.assert_refused(self.refusal("verbs", "run scatter -n 2 --transport verbs"),
                            "without the verbs transport")

    def test_without_the_window(self):
        mpiviz = self.without("gui")
        self.assertNotRegex(self.last_commands, "gtk|cairo|pango")
        self.assertNotRegex(self.call("ldd", mpiviz).stdout, "gtk|cairo|libmpi")
        self.assertEqual(self.ask(mpiviz, "run", "allreduce", "-n", 2)["result"], [[3]] * 2)
        self.assert_records(mpiviz)
        self.assert_refused(self.refusal("gui", ""), "without its window", "mpiviz-gui")
        for words in "export scatter -o a.svg", "compare scatter -o a.svg":
            self.assert_refused(self.refusal("gui", words), "without pictures", "mpiviz-gui")
        for path in ("man/man1/mpiviz.1", "bash-completion/completions/mpiviz",
                     "zsh/site-functions/_mpiviz", "fish/vendor_completions.d/mpiviz.fish"):
            self.assertIn("hostfile", (mpiviz.parent.parent / "share" / path).read_text())

    def test_without_mpi(self):
        self.assertEqual(self.ask(self.without("mpi"), "simulate", "scatter")["steps"], 3)
        (self.home / "empty.c").touch()
        for words in ("run scatter", "record -o a.mpiviz -- true", "check broadcast empty.c",
                      "compare scatter --measure"):
            with self.subTest(words):
                self.assert_refused(self.refusal("mpi", words), "without MPI")

    def test_the_window_without_mpi(self):
        with mock.patch("window.MPIVIZ", self.without("mpi")):
            self.start()
        self.press("Run on MPI", "without MPI")


harness.main()
