"""The catalogue against Open MPI's measured traffic, and against its page in the manual."""

import csv
import json
from collections import Counter, defaultdict

import harness
from harness import MPIVIZ, TESTS, Case

THEIR_NAMES = {"broadcast": "bcast", "reduce-scatter": "reduce_scatter_block"}


def read_calls(name):
    """Maps (collective, algorithm) to (ranks, root, count) to each pair's messages and bytes."""
    calls = defaultdict(lambda: defaultdict(Counter))
    with open(TESTS / "open-mpi" / name) as table:
        for row in csv.DictReader(table, delimiter="\t"):
            sizes = calls[row["collective"], row["algorithm"]]
            call = sizes[row["ranks"], row["root"], row["count"]]
            call[int(row["src"]), int(row["dst"]), "messages"] += int(row["messages"])
            call[int(row["src"]), int(row["dst"]), "bytes"] += int(row["bytes"])
    return calls


def traffic(printed):
    pairs = Counter()
    for message in json.loads(printed[:printed.index(', "result"')] + "}")["messages"]:
        pairs[message["from"], message["to"], "messages"] += 1
        pairs[message["from"], message["to"], "bytes"] += message["bytes"]
    return pairs


class OpenMpi(Case):
    def compare(self, table):
        calls = read_calls(table)
        twins = [entry for entry in self.json("list") if entry["open_mpi"]]
        self.assertGreaterEqual(len(twins), 45)
        for entry in twins:
            collective, n_equal = entry["collective"], 0
            measured = calls[THEIR_NAMES.get(collective, collective), entry["open_mpi"]]
            for (ranks, root, count), expected in measured.items():
                words = f"{collective} --algorithm {entry['name']} -n {ranks} --root {root}"
                with self.subTest(words):
                    result = self.mpiviz(f"simulate {words} --count {count} --json", status=None)
                    if result.returncode:  # Open MPI falls back to another algorithm here.
                        self.assertIn("works only if the number of ranks", result.stderr)
                    else:
                        self.assertEqual(traffic(result.stdout), expected)
                        n_equal += 1
            self.assertGreater(n_equal, 0, entry)

    def test_same_traffic(self):
        self.compare("wire.tsv")

    def test_same_traffic_at_other_sizes_with_uneven_pieces(self):
        self.compare("wire-odd.tsv")


class Manual(Case):
    def test_the_page_is_generated_from_the_code(self):
        docs = TESTS.parent / "docs"
        self.assertEqual(self.call(docs / "write-catalogue", MPIVIZ).stdout,
                         (docs / "catalogue.md").read_text(),
                         "run: docs/write-catalogue build/mpiviz >docs/catalogue.md")


harness.main()
