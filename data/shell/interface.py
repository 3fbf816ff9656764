"""Asks the built mpiviz for its commands, options and names, so that none is written twice."""

import json
import os
import re
import subprocess
from collections import namedtuple

# The placeholder is empty for a flag. The words are the values that the help names.
Option = namedtuple("Option", "short long placeholder help words")
# The window's name is empty. The words are those that serve as the first operand.
Command = namedtuple("Command", "name operands purpose options examples words takes_files")
Collective = namedtuple("Collective", "purpose algorithms")


def words_in(help_text):
    """Finds a list such as "a (default), b or c", or "a,b,c"."""
    word = r"\b[a-z][\w-]*"
    plain = re.sub(r" \(.*?\)", "", help_text)
    found = re.search(f"{word}((, {word})* or {word}|(,{word})+)", plain)
    return re.split(" or |, ?", found[0]) if found else []


def examples_in(text):
    return re.findall(r"^  (mpiviz .*)", text.partition("\nExample")[2], re.M)


class Interface:
    def __init__(self, program):
        self.program = os.path.abspath(program)
        self.version = self.ask("--version").split()[1]
        self.collectives = {}
        for entry in json.loads(self.ask("list", "--json")):
            self.collectives.setdefault(entry["collective"], Collective(entry["purpose"], []))
            self.collectives[entry["collective"]].algorithms.append(entry["name"])
        shelves = self.ask("list", "--summary").partition("\nLessons:")[2].split("\nExamples:")
        self.lessons, self.traces = (re.findall(r"mpiviz (.*)", shelf) for shelf in shelves)

        overview = self.ask("--help")
        rows = re.findall(r"^  mpiviz ([a-z]*) ?(.*?)  +(.*)", overview, re.M)
        self.commands = [self.read_command(*row) for row in rows]
        self.examples = examples_in(overview)

    def ask(self, *arguments, refused=False):
        english = dict(os.environ, LC_ALL="C.UTF-8", LANGUAGE="")
        result = subprocess.run([self.program, *arguments], env=english, encoding="utf-8",
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, check=not refused)
        return result.stderr if refused else result.stdout

    def read_command(self, name, operands, purpose):
        text = self.ask(name or next(iter(self.collectives)), "--help")
        rows = re.findall(r"^  (?:-(\w), )?--([\w-]+)(?:=(\S+))? +(.*)", text, re.M)
        # A placeholder of one letter stands for a number.
        options = [Option(*row, words_in(row[3]) if len(row[2]) > 1 else []) for row in rows]
        examples = examples_in(text)
        usage = re.search(r"^  mpiviz .*", text, re.M)[0]

        words = list(self.collectives) if "COLLECTIVE" in usage else []
        if name == "check":  # It takes MPI's names, and lists them to whoever gives another.
            refusal = self.ask(name, "?", "a.c", refused=True)
            words = re.search(r"\w+(, \w+){3,}", refusal)[0].split(", ")
        takes_files = "FILE" in usage or any(f"{name} a.mpiviz" in line for line in examples)
        if takes_files and name not in ("check", "record"):
            words += self.traces + self.lessons * (not name)
        return Command(name, operands, purpose, options, examples, words, takes_files)
