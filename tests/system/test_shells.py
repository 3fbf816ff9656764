"""The man page, and the completions in real shells."""

import re

import harness
from harness import BUILD, TOOLS, Case, needs

MADE = BUILD / "data/shell"


class ShellCase(Case):
    def commands(self):
        return re.findall(r"^  mpiviz ([a-z]+) .*  ", self.mpiviz("--help").stdout, re.M)

    def options(self, command):
        text = self.mpiviz(f"{command} --help").stdout
        return set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.M))


@needs("mandoc")
class ManPage(ShellCase):
    def test_lint(self):
        self.assertEqual(self.call("mandoc", "-Tlint", "-Wwarning", MADE / "mpiviz.1").stdout, "")

    def test_every_option_and_algorithm(self):
        text = self.call("mandoc", "-T", "utf8", "-O", "width=1000", MADE / "mpiviz.1").stdout
        words = set(re.findall(r"[\w-]+", re.sub(".\b", "", text)))
        for command in "scatter", *self.commands():
            self.assertLessEqual({command, *self.options(command)}, words)
        self.assertLessEqual({entry["name"] for entry in self.json("list")}, words)


class Completions:
    def complete(self, *lines):
        own = {f"XDG_{kind}_HOME": f"{self.folder}/.{kind}" for kind in ("CACHE", "CONFIG", "DATA")}
        result = self.call(TOOLS / "complete", self.shell, MADE / self.file,
                           *(f"mpiviz {line}" for line in lines), env=own)
        self.assertEqual(result.stderr, "")
        return [{word.rstrip("=") for word in line.split()} for line in result.stdout.splitlines()]

    def test_words_and_files(self):
        (self.folder / "some.mpiviz").touch()
        expected = {
            "s": "show simulate scan scatter shift sparse-exchange some.mpiviz",
            "--vers": "--version",
            "simulate s": "scan scatter shift sparse-exchange",
            "simulate -n 4 allr": "allreduce",
            "simulate scatter s": "",
            "simulate scatter --root s": "",
            "simulate scatter -o s": "some.mpiviz",
            "simulate scatter --topology t": "torus torus-3d tree",
            "simulate reduce --op b": "band bor bxor",
            "run scatter --transport ": "mpi rma verbs",
            "simulate scatter --o ": "",
            "run --hostfile s": "some.mpiviz",
            "scatter --view m": "matrix memory",
            "show s": "some.mpiviz",
            "explain recorded-": "recorded-collectives recorded-deadlock",
            "8": "8-scan",
            "show 8": "",
            "run recorded": "",
            "compare so": "some.mpiviz",
            "check b": "barrier bcast",
            "check scatter s": "some.mpiviz",
            "check scatter a.c --type i": "int",
            "record -o a.mpiviz -- mpiviz simulate allr": "allreduce",
        }
        for (line, words), offers in zip(expected.items(), self.complete(*expected), strict=True):
            self.assertEqual(offers, set(words.split()), line)

    def test_every_option(self):
        commands = ["scatter", *self.commands()]
        offered = self.complete(*(f"{command} --" for command in commands))
        for command, offers in zip(commands, offered, strict=True):
            self.assertEqual(offers, self.options(command), command)

    def test_algorithms_follow_the_collective(self):
        catalogue = self.json("list")
        collectives = sorted({entry["collective"] for entry in catalogue})
        lines = [f"run {name} --algorithm " for name in collectives]
        undecided, *offered = self.complete("run --algorithm ", *lines)
        for name, offers in zip(collectives, offered, strict=True):
            self.assertEqual(offers, {e["name"] for e in catalogue if e["collective"] == name})
        self.assertEqual(undecided, {entry["name"] for entry in catalogue})


@needs("bash", "/usr/share/bash-completion/bash_completion")
class Bash(Completions, ShellCase):
    shell, file = "bash", "mpiviz"


@needs("zsh")
class Zsh(Completions, ShellCase):
    shell, file = "zsh", "_mpiviz"


@needs("fish")
class Fish(Completions, ShellCase):
    shell, file = "fish", "mpiviz.fish"


harness.main()
