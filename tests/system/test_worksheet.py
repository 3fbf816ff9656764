"""Worksheets, solved from their own text and then marked with their keys."""

import re

import harness
from harness import Case, needs


def rows(page):
    """The numbers in each row of the table, which starts with its rank."""
    return [list(map(int, re.findall(r"\b\d+", line))) for line in page.splitlines()
            if re.match(r"\s*\d+(\s|$)", line)]


@needs("mpiviz-draw", "pdftotext")
class Worksheets(Case):
    def sheets(self, words):
        """The text of each sheet, and that of each key."""
        self.mpiviz(f"export {words} --worksheet -o a.pdf")
        return (re.split(r"\f(?=.* on \d+ ranks)",
                         self.call("pdftotext", "-layout", name, "-").stdout)
                for name in ("a.pdf", "a-key.pdf"))

    def test_a_ring_can_be_solved_from_its_example(self):
        for sheet, key in zip(*self.sheets("allreduce --algorithm ring --sheets 6")):
            p = int(re.search(r"on (\d+) ranks", sheet)[1])
            held = [row[1:p + 1] for row in rows(sheet)[:p]]
            example = re.findall(r"([a-h]) ?= ?\d+ +(\d+)", sheet)
            self.assertEqual(len(example), p)  # No later value is given away.
            piece = [ord(letter) - ord("a") for letter, _ in example]
            to = [int(rank) for _, rank in example]
            sent = []
            for step in range(2 * p - 2):
                for rank, k, value in [(r, piece[r], held[r][piece[r]]) for r in range(p)]:
                    held[to[rank]][k] = value + (held[to[rank]][k] if step < p - 1 else 0)
                    piece[to[rank]] = k
                    sent.append((chr(ord("a") + k), str(value), str(to[rank])))
            self.assertCountEqual(re.findall(r"([a-h]) ?= ?(\d+) +(\d+)", key), sent)
            self.assertEqual([row[-p:] for row in rows(key)[-p:]], held)
            self.assertRegex(key, rf"Messages:\s+{len(sent)}\.\s+Bytes:\s+{8 * len(sent)}\.")
            self.assertRegex(key, rf"Time:\s+{(2 * p - 2) * 11}\.")
            self.assertNotIn("Time:", sheet)

    def test_a_seed_varies_what_is_left_open(self):
        def variety(words):
            sheets, _ = self.sheets(f"{words} --sheets 8")
            return tuple(len({re.search(pattern, sheet)[1] for sheet in sheets}) > 1
                         for pattern in (r"on (\d+) ranks", r"root\s+is\s+rank\s+(\d+)",
                                         r"\n\s*0 +(\d+)"))
        self.assertEqual(variety("reduce"), (True, True, True))
        self.assertEqual(variety("reduce -n 4"), (False, True, True))
        self.assertEqual(variety("reduce --root 6"), (True, False, True))
        self.assertEqual(variety("reduce -n 3 --values 5,6,7"), (False, True, False))

    def test_a_sheet_of_a_class_can_be_made_again_alone(self):
        sheets, keys = self.sheets("scan --seed 20 --sheets 3")
        (sheet,), (key,) = self.sheets("scan --seed 22")
        self.assertEqual((len(sheets), sheets[2], keys[2]), (3, sheet, key))
        self.assertIn("Sheet 22.", key)

    def test_only_partners_that_follow_no_pattern_are_given(self):
        for algorithm, is_given in ("neighbour-exchange", True), ("ring", False):
            (sheet,), (key,) = self.sheets(f"allgather --algorithm {algorithm} -n 6 --labels names")
            self.assertEqual(rows(sheet) == rows(key), is_given)

    def test_labels(self):
        _, (key,) = self.sheets("allreduce -n 4 --labels names")
        self.assertIn("a₂₃", key)

    def test_refusals(self):
        for words, part in [("reduce --sheets 3 -o a.pdf", "--sheets has no effect"),
                            ("reduce --worksheet --sheets 0 -o a.pdf", "--sheets"),
                            ("recorded-collectives --call 2 --worksheet --sheets 2 -o a.pdf",
                             "only one sheet"),
                            ("reduce --labels names -o a.csv", "--labels has no effect"),
                            ("reduce --labels names --view matrix -o a.svg", "--labels has no")]:
            self.assert_refused(self.mpiviz(f"export {words}", status=2), part)
        self.assertEqual(self.files(), [])

    def test_only_pictures_get_a_count_that_shows_the_algorithm(self):
        self.mpiviz("export allreduce --algorithm ring -n 4 -o a.mpiviz")
        self.assertEqual(self.json("show a.mpiviz")["count"], 1)
        for name, more in zip("abcd", ["", "--count 4", "--count 1", "--labels numbers"]):
            self.mpiviz(f"export allreduce --algorithm ring -n 4 {more} --step 1 -o {name}.png")
        a, b, c, d = ((self.folder / f"{name}.png").read_bytes() for name in "abcd")
        self.assertTrue(c != a == b != d)


harness.main()
