"""mpiviz explain and mpiviz compare, against Open MPI and the textbook."""

import os

import harness
from harness import TESTS, Case, needs
from recording import EXERCISE, RecordingCase

EXAMPLES = TESTS.parent / "data" / "examples"


@needs("mpirun", "libmpiviz-record.so")
class Causes(RecordingCase):
    def test_the_late_rank_is_named_and_the_steps_stay(self):
        self.record(4, EXERCISE, "late")
        answer = self.json("explain a.mpiviz --call 3")
        call, = answer["calls"]
        self.assertEqual(call["late_rank"], 3)
        self.assertGreater(call["time"], 0.5e9)
        self.assertLess(call["time_from_last_entry"], call["time"] - 0.5e9)
        self.assertIn(3, [answer["critical_path"][0][end] for end in ("from", "to")])
        self.assertEqual(harness.exchanges(self.json("show a.mpiviz --call 3")),
                         harness.exchanges(self.json("show a.mpiviz --call 2")))
        self.assertIn("Rank 3 came", self.mpiviz("explain a.mpiviz --call 3").stdout)
        self.assertEqual(self.json("explain a.mpiviz")["straggler"], 3)

    def test_a_late_rank_that_was_itself_kept_waiting(self):
        for probes in 0, 1:
            self.record(4, EXERCISE, "held-up", probes)
            answer = self.json("explain a.mpiviz")
            self.assertEqual(answer["straggler"], 1)
            self.assertEqual(answer["calls"][-1]["late_rank"], 2)

    def test_a_wait_for_several_blames_the_slow_rank_and_no_link(self):
        self.record(4, EXERCISE, "halo")
        self.mpiviz("export a.mpiviz -o b.otf2")
        for name in "a.mpiviz", "b.otf2":
            answer = self.json("explain", name)
            self.assertEqual((answer["straggler"], answer["slowest_link"]["from"]), (2, None))


class Explain(Case):
    def test_a_simulation_is_named_from_its_messages(self):
        self.mpiviz("simulate reduce -n 9 --root 4 --algorithm k-nomial --radix 3 -o a.mpiviz")
        answer = self.json("explain a.mpiviz")
        self.assertEqual([answer["calls"][0][key] for key in ("algorithm", "root", "radix")],
                         ["k-nomial", 4, 3])
        self.assertEqual(answer["critical_path"][-1]["to"], 4)

    def test_the_slowest_link_is_between_hosts(self):
        name = EXAMPLES / "mpi-allreduce-4-hosts.mpiviz"
        link, hosts = self.json("explain", name)["slowest_link"], self.json("show", name)["hosts"]
        self.assertNotEqual(hosts[link["from"]], hosts[link["to"]])

    def test_traffic_between_hosts(self):
        self.assertIn("Between hosts: 16 of the 24 messages",
                      self.mpiviz("explain", EXAMPLES / "mpi-allreduce-4-hosts.mpiviz").stdout)


class Compare(Case):
    def test_the_textbooks_crossover(self):
        answer = self.json("compare allreduce -n 8 --ts 10 --tw 1")
        self.assertIn({"at": 24, "below": "hypercube", "above": "rabenseifner", "takes_lead": True},
                      answer["crossovers"])
        self.assertIn("Above a count of 24, the model has Rabenseifner faster than Recursive",
                      self.mpiviz("compare allreduce").stdout)

    def test_each_row_is_its_simulation(self):
        rows = self.json("compare allgather -n 6 --count 5 --topology ring")["algorithms"]
        self.assertIn("power of two", rows[0]["refusal"])
        for row in filter(lambda row: not row["refusal"], rows):
            model = self.json("simulate allgather -n 6 --count 5 --topology ring",
                              "--algorithm", row["algorithm"])
            for field in "steps", "message_count", "bytes", "congestion", "time":
                self.assertEqual(row[field], model[field], (row["algorithm"], field))

    def test_the_busiest_rank_and_the_bounds(self):
        words = "compare allreduce -n 8 --count 1024 --algorithm linear,hypercube,ring"
        answer = self.json(words, "--sort", "busiest")
        self.assertEqual([(row["algorithm"], row["busiest_bytes"]) for row in answer["algorithms"]],
                         [("ring", 14 * 1024), ("hypercube", 3 * 8192), ("linear", 7 * 8192)])
        self.assertEqual(answer["lower_bounds"], {"steps": 3, "busiest_bytes": 14 * 1024})
        self.assertRegex(self.mpiviz(words).stdout, r"Lower bound +3 +14336")
        self.assertRegex(self.mpiviz("compare alltoall").stdout, r"linear +full +\*1 ")
        self.assertNotIn("bound", self.mpiviz("compare sparse-exchange").stdout)

    def test_a_refused_algorithm_sorts_last(self):
        rows = self.json("compare allgather -n 6 --sort time")["algorithms"]
        times = [row["time"] for row in rows]
        self.assertIsNone(times[-1])
        self.assertEqual(times, sorted(times, key=lambda time: time or float("inf")))

    def test_over_ranks(self):
        answer = self.json("compare allreduce --over ranks --count 4096 --ts 300",
                           "--algorithm", "ring, hypercube")
        ring, cube = (row["modelled"] for row in answer["algorithms"])
        last = answer["crossovers"][-1]
        place = answer["points"].index(last["at"])
        self.assertEqual((last["below"], last["above"]), ("ring", "hypercube"))
        self.assertTrue(ring[place - 1] <= cube[place - 1] and ring[place] > cube[place])

    def test_files(self):
        self.mpiviz("simulate allreduce -o model.mpiviz")
        self.mpiviz("simulate allreduce --algorithm ring -o ring.mpiviz")
        traces = self.json("compare model.mpiviz", EXAMPLES / "mpi-allreduce-4-hosts.mpiviz",
                           "ring.mpiviz", EXAMPLES / "recorded-collectives.mpiviz", "--call", 2)
        self.assertEqual([(t["algorithm"], t["first_difference"]) for t in traces["traces"]],
                         [("hypercube", None), ("hypercube", None), ("ring", 1),
                          ("hypercube", None)])

    @needs("mpirun", "mpiviz-rank")
    def test_measuring(self):
        ranks = len(os.sched_getaffinity(0)) + 1
        words = (f"compare bcast -n {ranks} --count 5 --measure --repeat 3 "
                 "--algorithm linear,binomial")
        answer = self.json(words)
        self.assertEqual([row["algorithm"] for row in answer["algorithms"]],
                         ["linear", "binomial", "library"])
        self.assertEqual(answer["points"][:4], [1, 4, 5, 16])
        for row in answer["algorithms"]:
            self.assertTrue(all(time > 0 for time in row["measured"]), row)
        fit = answer["fit"]
        self.assertAlmostEqual(answer["algorithms"][0]["time"] / (fit["ts"] + 5 * fit["tw"]),
                               ranks - 1)
        self.assertIn("shared cores", answer["doubt"])
        self.assertNotIn("fastest", self.mpiviz(words).stdout)

    def test_refusals(self):
        for words, part in [("reduce --algorithm ring,x", "no algorithm called “x”"),
                            ("reduce --root 9", "The root cannot be"),
                            ("reduce --over time", "count, ranks"),
                            ("reduce --sort measured", "busiest, congestion"),
                            ("reduce --measure --over ranks", "leave --over out")]:
            self.assert_refused(self.mpiviz(f"compare {words}", status=2), part)


harness.main()
