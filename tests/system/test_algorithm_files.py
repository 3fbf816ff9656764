"""The comment that opens each algorithm's file must agree with the algorithm."""

import re

import harness
from harness import TESTS, Case

SCHEDULES = TESTS.parent / "algorithms/schedules"
EXAMPLE = re.compile(r"With (\d+) ranks(?: in two rows| and root (\d+)| and k = (\d+))?, "
                     r"the (?:steps are|only step is) ((?:\{.*?\} ?)+)\.")


def opening_comment(entry):
    source = (SCHEDULES / entry["collective"] / f"{entry['name']}.c").read_text()
    return " ".join(source[:source.index("*/")].replace("\n *", " ").split())


def messages_in(steps):
    messages = set()
    for step, text in enumerate(re.findall(r"\{(.*?)\}", steps), 1):
        for left, arrow, right in re.findall(r"(\d+)([→↔])(\d+)", text):
            messages.add((step, int(left), int(right)))
            if arrow == "↔":
                messages.add((step, int(right), int(left)))
    return messages


class Comments(Case):
    def test_the_cost_and_the_use_are_the_catalogues(self):
        for entry in self.json("list"):
            comment = opening_comment(entry)
            self.assertIn("Works for: ", comment)
            self.assertIn(f"Cost: {entry['cost']}", comment)
            self.assertIn(f"good for: {entry['good_for']}".lower(), comment.lower())
            if len(entry["phases"]) > 1:
                self.assertIn(f"Phases: {', '.join(entry['phases']).lower()}.", comment)

    def test_the_examples_are_the_simulators(self):
        examples = [(entry, found) for entry in self.json("list")
                    if (found := EXAMPLE.search(opening_comment(entry)))]
        self.assertGreater(len(examples), 25)
        for entry, found in examples:
            ranks, root, radix, steps = found.groups()
            words = (f"simulate {entry['collective']} --algorithm {entry['name']} -n {ranks} "
                     f"--root {root or 0} {f'--radix {radix}' if radix else ''}")
            simulated = {(message["step"], message["from"], message["to"])
                         for message in self.json(words)["messages"]}
            self.assertEqual(messages_in(steps), simulated, words)


harness.main()
