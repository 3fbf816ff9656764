"""What the tests of recorded programs share. They use the MPI whose mpirun is first on the path."""

import csv
import os
import shutil
import subprocess
from collections import Counter, defaultdict

from harness import BUILD, TESTS, Case

EXERCISE = str(BUILD / "tests" / "exercise")
WIRE = str(BUILD / "tests" / "wire")
LAUNCHER = subprocess.getoutput("mpirun --version") if shutil.which("mpirun") else ""
IS_OPEN_MPI = "Open MPI" in LAUNCHER or "OpenRTE" in LAUNCHER
IS_OPEN_MPI_4 = IS_OPEN_MPI and ") 4." in LAUNCHER

os.environ.update(
    OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", HWLOC_COMPONENTS="-gl",
    OMPI_MCA_rmaps_base_oversubscribe="1", OMPI_MCA_mpi_yield_when_idle="1",
    PRTE_MCA_rmaps_default_mapping_policy=":oversubscribe")


def read_wire(name):
    """Maps (ranks, collective, algorithm, its number, root, count) to the traffic of each pair."""
    calls = defaultdict(Counter)
    with open(TESTS / "open-mpi" / name) as table:
        for row in csv.DictReader(table, delimiter="\t"):
            call = calls[int(row["ranks"]), row["collective"], row["algorithm"],
                         row["algorithm_id"], row["root"], row["count"]]
            call[int(row["src"]), int(row["dst"]), "messages"] += int(row["messages"])
            call[int(row["src"]), int(row["dst"]), "bytes"] += int(row["bytes"])
    return calls


def traffic(messages):
    pairs = Counter()
    for message in messages:
        pairs[message["from"], message["to"], "messages"] += 1
        pairs[message["from"], message["to"], "bytes"] += message["bytes"]
    return pairs


def triples(messages):
    return sorted((m["from"], m["to"], m["bytes"]) for m in messages)


def told(result):
    """The messages that exercise.c says it sent."""
    return sorted(tuple(map(int, line.split()[1:])) for line in result.stdout.splitlines()
                  if line.startswith("sent "))


def own_messages(trace):
    return [m for m in trace["messages"] if trace["calls"][m["call"] - 1]["function"] is None]


class RecordingCase(Case):
    def record(self, ranks, *program, options="", **more):
        return self.mpiviz(f"record -o a.mpiviz --timeout 240 {options} -- mpirun -n {ranks}",
                           *program, **more)

    def record_forced(self, ranks, calls):
        """Records keys of read_wire in one job, and returns the trace's numbers for them."""
        words = [word for _, name, _, number, root, count in calls
                 for word in (name, number, root, count)]
        self.record(ranks, "--mca", "coll", "basic,libnbc,self,tuned", "--mca",
                    "coll_tuned_use_dynamic_rules", "1", WIRE, "--forced", *words)
        return range(2, 2 * len(calls) + 1, 2)  # Each follows an MPI_Comm_dup.

    def assert_causal(self, trace):
        """No message arrives before it is sent, or takes a step before one that it followed."""
        events = defaultdict(list)
        for m in trace["messages"]:
            if m["kind"] == "send" and m["sent"] is not None:
                events[m["from"]].append((m["sent"], 0, m["step"]))
            if m["kind"] == "send" and m["received"] is not None:
                events[m["to"]].append((m["received"], 1, m["step"]))
                self.assertLessEqual(m["sent"] or 0, m["received"], m)
        for own in events.values():
            reached = 0
            for _, is_receipt, step in sorted(own):
                if is_receipt:
                    reached = max(reached, step)
                else:
                    self.assertGreater(step, reached)

    def whole_trace(self, name="a.mpiviz"):
        trace = self.json(f"show {name}")
        self.assertTrue(trace["complete"], trace["failure"])
        self.assert_causal(trace)
        return trace
