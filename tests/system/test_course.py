"""The lessons that come with MPIViz. Each claim is worded here from what the simulator or the
recording gives, and must then be in the lesson."""

import re

import harness
from harness import TESTS, Case, needs

LESSONS = TESTS.parent / "data" / "lessons"


def sizes(trace, rank=0):
    """The elements in each message that a rank sends."""
    return [m["bytes"] // 8 for m in trace["messages"] if m["from"] == rank]


def pairs(trace, step):
    return [(m["from"], m["to"]) for m in trace["messages"] if m["step"] == step]


def step_times(trace):
    ends = [0] + [max(m["received"] for m in trace["messages"] if m["step"] == step)
                  for step in range(1, trace["steps"] + 1)]
    return [end - start for start, end in zip(ends, ends[1:])]


class Course(Case):
    def model(self, words):
        return self.json(f"simulate {words}")

    def says(self, number, *claims):
        path, = LESSONS.glob(f"{number}-*.lesson")
        text = " ".join(path.read_text().split())
        for claim in claims:
            self.assertIn(claim, text)

    def says_cost(self, number, *scenarios):
        for words in scenarios:
            trace = self.model(f"{words} -n 16 --count 32")
            self.assertEqual(trace["time"], trace["formula_time"])
            self.says(number, trace["formula"])

    def test_the_lessons_are_listed_in_order(self):
        names = re.findall(r"mpiviz (\d+-.*)", self.mpiviz("list").stdout)
        self.assertEqual(len(names), len(list(LESSONS.glob("*.lesson"))))
        for number, name in enumerate(names, 1):
            self.assertRegex(name, f"^{number}-")
            self.assertRegex((LESSONS / f"{name}.lesson").read_text(), rf"^# {number}\. ")

    def test_each_asks_then_answers_and_ends_with_what_to_remember(self):
        for path in LESSONS.glob("*.lesson"):
            pages = path.read_text().split("\n## ")[1:]
            kinds = "".join("Q" if "--question" in page else "-" for page in pages)
            self.assertRegex(kinds, "^-*(Q-+)+-$", path.name)
            self.assertRegex(pages[-1], "^What to remember\n")
            for page in pages:
                self.assertEqual("?" in page.split("\n", 2)[2], "--question" in page, page)

    @needs("mpiviz-draw", "pdftotext")
    def test_the_times_side_by_side_are_those_in_the_text(self):
        pages = re.findall(r"^mpiviz (.* real-time .* --beside .*)\n([^#]*)",
                           "#".join(path.read_text() for path in LESSONS.glob("*.lesson")), re.M)
        self.assertGreater(len(pages), 3)
        for words, text in pages:
            self.mpiviz(f"export {words} -o a.pdf")
            times = set(re.findall(r"time: (\d+)", self.call("pdftotext", "a.pdf", "-").stdout))
            self.assertEqual(len(times), 2, words)
            self.assertLess(times, set(re.findall(r"\d+", text.replace(",", ""))) | {""}, words)

    def test_one_broadcast(self):
        plain, tree = self.model("broadcast --algorithm linear"), self.model("broadcast")
        large = self.model("broadcast -n 1024")
        holders = [1 + sum(m["step"] <= k for m in tree["messages"]) for k in range(4)]
        self.assertEqual((plain["message_count"], tree["message_count"]), (7, 7))
        self.says(1, f"way took {plain['steps']} steps", f"answer is {tree['steps']} steps",
                  ", ".join(map(str, holders)), f"tree takes {large['steps']} steps",
                  f"take {self.model('broadcast -n 1024 --algorithm linear')['steps']:,} steps",
                  f"9 steps, at most {1 + sum(m['step'] <= 9 for m in large['messages'])} ranks")

    def test_any_root(self):
        cube, six = self.model("broadcast --root 5"), self.model("broadcast -n 6 --root 4")
        self.says(2, *(f"{a} → {b}" for a, b in pairs(cube, 1) + pairs(cube, 2)),
                  f"It takes {six['steps']} steps, as 8")
        from_0 = self.model("broadcast -n 6")
        for step in 1, 2, 3:
            self.assertCountEqual(pairs(six, step),
                                  [((a + 4) % 6, (b + 4) % 6) for a, b in pairs(from_0, step)])

    def test_scatter_and_gather(self):
        scatter, allgather = self.model("scatter"), self.model("allgather")
        self.says(3, "rank {} to rank {}".format(*pairs(scatter, 1)[0]),
                  "carry {} blocks, then {}, then {}".format(*sizes(scatter)),
                  f"take {self.model('gather')['steps'] + self.model('broadcast')['steps']} steps",
                  f"It takes {allgather['steps']} steps",
                  "{} + {} + {} = {} blocks".format(*sizes(allgather), sum(sizes(allgather))))
        self.says_cost(3, "scatter", "gather", "allgather")

    def test_order_of_operations(self):
        doubles = "reduce -n 4 --type double --values 1e16,1,-1e16,1"
        tree, loop = (self.model(doubles + more)["result"][0][0]
                      for more in ("", " --algorithm linear"))
        last = re.search(r"4 → 0 +8 +\d+ +\d+ +(\d+)", self.mpiviz("simulate reduce").stdout)[1]
        joined = self.model("reduce -n 4 --root 2 --op concat --values a,b,c,d")["result"][2][0]
        self.says(4, f"tree gives {tree:g}, and the loop gives {loop:g}", f"one number: {last},",
                  f"ends with {self.model('reduce')['result'][0][0]}", f"still gets {joined}")
        self.says_cost(4, "reduce")

    def test_allreduce(self):
        six = self.model("allreduce -n 6")
        self.assertEqual([len(pairs(six, step)) for step in (1, 2, 3, 4)], [2, 4, 4, 2])
        self.says(5, f"takes {self.model('allreduce --algorithm reduce-broadcast')['steps']} steps",
                  f"That takes {self.model('allreduce')['steps']} steps",
                  f"It takes {six['steps']} steps")
        self.says_cost(5, "allreduce")

    def test_ring_allreduce(self):
        half = self.model("allreduce -n 4 --count 4 --algorithm ring")["steps"] // 2
        self.says(6, f"takes {half} steps", f"takes {half} more steps",
                  f"whole vector {sum(sizes(self.model('allreduce')))} times")
        for p in 8, 1000:
            ring = self.model(f"allreduce -n {p} --count {p} --algorithm ring --summary")
            sent = ring["bytes"] // 8 // p
            self.says(6, f"sends {sent:,} pieces", f"which is {sent / p} vectors" if p == 8
                      else f"under {sent // p + 1} vectors")
        self.says_cost(6, "allreduce --algorithm ring")

    def test_rabenseifner(self):
        small = self.model("allreduce -n 4 --count 4 --algorithm rabenseifner")
        times = {m: [self.model(f"allreduce --count {m} --algorithm {name}")["time"]
                     for name in ("hypercube", "rabenseifner")] for m in (8, 24, 800)}
        for m, both in times.items():
            self.assertEqual(both, [30 + 3 * m, 60 + 1.75 * m])
        self.assertEqual(*times[24])
        self.says(7, " + ".join(map(str, sizes(small))), f"in {small['steps']} steps instead",
                  "30 + 3·m and 60 + 1.75·m, so they are equal at m = 24",
                  *("it takes {:,}, and Rabenseifner's algorithm takes {:,}".format(*times[m])
                    for m in (8, 800)))
        self.says_cost(7, "allreduce --algorithm rabenseifner")

    def test_scan(self):
        plain = self.model("scan --algorithm linear --values 3,1,4,1,5,9,2,6")
        prefixes = [value for value, in plain["result"]]
        self.says(8, f"takes {plain['steps']} steps, and gives {', '.join(map(str, prefixes))}",
                  f"same number: {prefixes[3]},", f"That takes {self.model('scan')['steps']} steps")
        self.says_cost(8, "scan")

    def test_alltoall(self):
        self.assertEqual([pairs(self.model("alltoall -n 4"), k)[0] for k in (1, 2)],
                         [(0, 1), (0, 2)])
        self.says(9, f"takes {self.model('alltoall -n 4 --algorithm pairwise')['steps']} steps",
                  *(" against ".join(
                      str(self.model(f"alltoall -n 16 --count {m} --algorithm {name}")["time"])
                      for name in ("hypercube", "pairwise")) for m in (1, 16)))

    def test_congestion(self):
        cube, ring = (self.model(f"allreduce --count 10 --topology {name}")
                      for name in ("hypercube", "ring"))
        crossing = [sum(a <= 1 < b for a, b in pairs(ring, 2)), ring["congestion"]]
        long = {(name, net): self.model(f"allreduce --count 800 --algorithm {name} "
                                        f"--topology {net}")["time"]
                for name in ("ring", "rabenseifner") for net in ("full", "ring")}
        flat, aware = (self.model("broadcast -n 12 --ranks-per-host 3 --hosts-per-switch 2 "
                                  f"--topology tree --th 10 --algorithm {name}")
                       for name in ("hypercube", "hierarchical"))
        self.says(10, f"= {step_times(cube)[0]}, and the 3 steps take {cube['time']}",
                  "First {} messages share that link, and then {}".format(*crossing),
                  "steps take {}, {} and {}".format(*step_times(ring)),
                  f"from {cube['time']} to {ring['time']}",
                  f"algorithm takes {long['rabenseifner', 'full']:,}, and the ring algorithm "
                  f"takes {long['ring', 'full']:,}", f"still takes {long['ring', 'ring']:,}",
                  f"now takes {long['rabenseifner', 'ring']:,}",
                  f"sends {flat['host_crossings']} messages",
                  f"answer is {aware['host_crossings']} messages",
                  f"takes {aware['time']} instead of {flat['time']}")

    def test_deadlock(self):
        short, long = (self.json(f"show recorded-deadlock --call {call}", status=None)
                       for call in (1, 3))
        answer = self.json("explain recorded-deadlock", status=None)
        self.assertEqual((answer["deadlock"], answer["unsafe"]), ([0, 1, 2, 3],) * 2)
        self.assertIn("Rank 0 waits on MPI_Send for rank 1", answer["findings"][0]["text"])
        self.says(11, f"on {short['ranks']} ranks", f"has {short['messages'][0]['bytes']} bytes",
                  f"messages of {long['messages'][0]['bytes'] >> 20} MiB")

    def test_a_real_run(self):
        short, long = (self.json(f"show recorded-collectives --call {call}") for call in (2, 3))
        named = self.json("explain recorded-collectives --call 3")["calls"][0]["algorithm"]
        kib = [size * 8 >> 10 for size in sizes(long)]
        self.assertEqual(harness.exchanges(short), harness.exchanges(self.model("allreduce")))
        self.assertEqual((named, kib[:3], long["shared_cores"]),
                         ("rabenseifner", kib[:2:-1], True))
        self.says(12, f"partner is rank {pairs(short, 2)[0][1]}",
                  "carry {} KiB, {} KiB and {} KiB".format(*kib),
                  f"call took {long['time'] / 1e6:.0f} ms",
                  f"step took {step_times(long)[0] / 1e6:.0f} ms",
                  f"{(long['time'] - long['time_from_last_entry']) / 1e6:.1f} ms after the first")


harness.main()
