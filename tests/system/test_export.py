"""Pictures, slides, tables and worksheets, read back by the programs that users give them to."""

import csv
import json
import xml.etree.ElementTree as ElementTree
from collections import defaultdict
from decimal import Decimal

import harness
from harness import Case, needs
from recording import EXERCISE, RecordingCase

VIEWS = "tree network hosts cube memory timeline real-time matrix".split()
AWKWARD = ["</script><b>", "\\end{x}%&#_^~$", "=1+1", 'é中"']
STRINGS = ["gather", "-n", "4", "--type", "string", "--values", ",".join(AWKWARD)]
LATE_SENDER = r"""#include <mpi.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_set_name(MPI_COMM_WORLD, "=SUM(1,\"2\")");
    MPI_Barrier(MPI_COMM_WORLD);
    if (rank == 1 && usleep(200000) == 0)
        MPI_Send(&rank, 1, MPI_INT, 0, 7, MPI_COMM_WORLD);
    else
        MPI_Recv(&rank, 1, MPI_INT, MPI_ANY_SOURCE, 7, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return MPI_Finalize();
}
"""


@needs("mpiviz-draw")
class Pictures(Case):
    def test_every_view_with_no_display(self):
        pictures = set()
        for view in VIEWS:
            for step in 1, 2:
                self.mpiviz(f"export mpi-allreduce-4-hosts --view {view} --step {step} -o a.svg",
                            env={"DISPLAY": "", "WAYLAND_DISPLAY": ""})
                picture = ElementTree.parse(self.folder / "a.svg").getroot()
                pictures.add(ElementTree.tostring(picture))
        self.assertEqual(len(pictures), 2 * len(VIEWS))

    @needs("convert")
    def test_png_in_light_and_dark(self):
        for option, corner in ("", "255"), ("--dark", "30"):
            self.mpiviz(f"export scatter {option} -o a.PNG")
            self.assertEqual(self.call("convert", "a.PNG", "-format", "%w %[fx:255*p{0,0}.r]",
                                       "info:").stdout, f"2560 {corner}")

    def pages(self, name):
        text = self.call("pdftotext", "-layout", name, "-").stdout.replace("\u200b", "")
        return text.split("\f")[:-1]

    @needs("pdftotext")
    def test_side_by_side_to_the_end_of_the_longer(self):
        self.mpiviz("export broadcast --beside linear -o a.pdf")
        pages = self.pages("a.pdf")
        self.assertEqual(len(pages), 9)
        self.assertRegex(pages[7], "Binomial tree +Modelled time: 33 +Linear +Modelled time: 77")
        self.assertRegex(pages[7], "Every rank has finished.* The root sends the data to rank 7")

    @needs("pdftotext")
    def test_a_page_for_each_step(self):
        self.mpiviz("export reduce -n 4 -o a.pdf")
        pages = self.pages("a.pdf")
        self.assertEqual(len(pages), 4)
        for page, part in zip(pages, ["Each rank has a value", "to the rank that is 1 away",
                                      "2·(ts + tw·m) = 22", "Every rank has finished"]):
            self.assertIn(part, page)
            self.assertRegex(page, "Binomial tree reduce on 4 ranks +Simulated")

    @needs("pdftotext")
    def test_every_step_is_one_page(self):
        self.mpiviz("export allreduce --algorithm ring -n 4 --view every-step -o a.pdf")
        page, = self.pages("a.pdf")
        self.assertIn("Cost: 6·(ts + tw·m/4) = 66.", page)

    @needs("pdflatex", "pdftotext", heavy=True)
    def test_tikz_compiles(self):
        jobs = [["export", "mpi-allreduce-4-hosts", "--view", view] for view in VIEWS]
        for job in *jobs, ["compare", "reduce"], ["export", *STRINGS]:
            with self.subTest(job):
                self.mpiviz("", *job, "-o", "a.tex")
                self.call("pdflatex", "-halt-on-error", "-no-shell-escape", "a.tex")
                page, = self.pages("a.pdf")
                self.assertRegex(page, "on [48] ranks")
        self.assertNotIn("end{x}", (self.folder / "a.tex").read_text())

    @needs("localedef")
    def test_decimal_commas_change_nothing(self):
        self.call("localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8")
        german = {"LOCPATH": str(self.folder), "LANG": "C.UTF-8", "LC_NUMERIC": "de_DE.UTF-8",
                  "LC_ALL": ""}
        for kind in "svg", "tex", "csv", "html":
            words = "export reduce -n 2 --type double --values 1.5,0.25 --tw 0.5 -o"
            self.mpiviz(f"{words} a.{kind}")
            self.mpiviz(f"{words} b.{kind}", env=german)
            self.assertEqual(*((self.folder / f"{name}.{kind}").read_text() for name in "ab"))

    @needs("pdftotext")
    def test_a_worksheet_gives_what_it_takes_to_solve_it(self):
        for words, given in [("shift -n 6 --shift 2", "Shift: 2"),
                             ("scatter -n 3 --counts 2,0,1", "Counts: 2,0,1"),
                             ("bcast -n 6 --root 4", "counts the ranks from rank 4"),
                             ("sparse-exchange -n 4", "Rank 3 has .* for rank 0"),
                             ("recorded-collectives --call 2", "size of the call is 8 B")]:
            self.mpiviz(f"export {words} --worksheet -o a.pdf")
            self.assertRegex(" ".join(self.pages("a.pdf")[0].split()), given)

    def test_a_key_replaces_only_that_of_an_earlier_worksheet(self):
        (self.folder / "a-key.pdf").write_text("mine")
        self.assert_refused(self.mpiviz("export reduce --worksheet -o a.pdf", status=2), "is taken")
        self.assertEqual((self.folder / "a-key.pdf").read_text(), "mine")

    def test_a_worksheet_for_every_collective(self):
        for collective in {entry["collective"] for entry in self.json("list")}:
            self.mpiviz(f"export {collective} --worksheet --seed 3 -o a.pdf")
        self.assertEqual(self.files(), ["a-key.pdf", "a.pdf"])

    def test_refusals(self):
        for words, part in [("reduce -o a.gif", "end it in .svg"), ("reduce", "with -o"),
                            ("reduce --step 5 -o a.svg", "from 0 to 4"),
                            ("reduce --view hosts -o a.svg", "names no hosts"),
                            ("reduce --view pie -o a.svg", "memory, timeline"),
                            ("reduce --worksheet -o a.svg", "is a PDF"),
                            ("reduce -n 65 --worksheet -o a.pdf", "up to 64 ranks"),
                            ("bcast -n 2000 --algorithm linear -o a.pdf", "limit is 1000"),
                            ("recorded-deadlock -n 4 -o a.svg", "has its own scenario"),
                            ("reduce -o no/a.pdf", "Cannot write")]:
            self.assert_refused(self.mpiviz(f"export {words}", status=2), part)
        self.assertEqual(self.files(), [])


class Tables(RecordingCase):
    def rows(self, *words):
        self.mpiviz("export", *words, "-o", "a.csv")
        with open(self.folder / "a.csv", newline="") as table:
            return list(csv.DictReader(table))

    def test_the_messages(self):
        fields = "step", "from", "to", "bytes", "sent", "received"
        rows = self.rows("scatter", "-n", 6, "--tw", 0.25)
        self.assertEqual([[float(row[field]) for field in fields] for row in rows],
                         [[message[field] for field in fields] for message in
                          self.json("simulate scatter -n 6 --tw 0.25")["messages"]])
        self.assertEqual([row["values"] for row in rows[:3]], ["'5:6", "'3:4", "2"])
        last = self.rows("mpi-allreduce-4-hosts", "--step", 3)
        self.assertEqual((len(last), last[0]["to_host"], last[0]["time_unit"]), (8, "node3", "ns"))

    def test_text_is_no_formula(self):
        rows = self.rows(*STRINGS, "--algorithm", "linear")
        self.assertEqual([row["values"] for row in rows[:2]], ["'" + text for text in AWKWARD[1:3]])

    @needs("mpirun", "mpicc", "libmpiviz-record.so")
    def test_who_sent_and_who_waited(self):
        (self.folder / "=late.c").write_text(LATE_SENDER)
        self.call("mpicc", "-g", "./=late.c", "-o", "late")
        self.record(2, "./late")
        row = self.rows("a.mpiviz")[-1]
        self.assertEqual(list(row)[10:12], ["values", "call"])
        self.assertEqual([row[key] for key in ("call", "function", "receive_function", "tag")],
                         ["2", "MPI_Send", "MPI_Recv", "7"])
        self.assertEqual(row["communicator"], "'=SUM(1,\"2\")")
        self.assertRegex(row["site"] + row["receive_site"], r"^'\W*=late.c:11'\W*=late.c:13$")
        receive = self.json("show a.mpiviz --rank 0")["calls"][-2]
        late_by = float(row["sent"]) - receive["start"]
        if late_by > 0:
            self.assertEqual((float(row["wait_time"]), row["waiting_rank"]), (late_by, "0"))
        in_call, = self.rows("a.mpiviz", "--call", 2)
        self.assertEqual(list(in_call.items())[11:], list(row.items())[11:])


class TraceEvents(RecordingCase):
    def export(self, *words):
        """Returns the slices, the two slices that each flow joins, and the processes' names."""
        self.mpiviz("export", *words, "-o", "a.json")
        events = json.loads((self.folder / "a.json").read_text(),
                            parse_float=Decimal)["traceEvents"]
        tracks, flows = defaultdict(list), defaultdict(list)
        slices = [event for event in events if event["ph"] == "X"]
        for event in sorted(slices, key=lambda e: (e["ts"], -e["dur"])):
            self.assertGreaterEqual(min(event["ts"], event["dur"]), 0)
            tracks[event["tid"]].append(event)
        for track in tracks.values():
            self.assertEqual(len({event["pid"] for event in track}), 1)
            calls = [event for event in track if event["dur"] > 0]
            for first, second in zip(calls, calls[1:]):
                self.assertLessEqual(first["ts"] + first["dur"], second["ts"])
        for event in events:
            if event["ph"] in "sf":
                around = [e for e in tracks[event["tid"]]
                          if e["ts"] <= event["ts"] <= e["ts"] + e["dur"]]
                flows[event["id"]].append((event, around[-1]))
        for (start, _), (end, _) in flows.values():
            self.assertEqual((start["ph"], end["ph"], end["bp"]), ("s", "f", "e"))
            self.assertLessEqual(start["ts"], end["ts"])
        return (slices, [(start, end) for (_, start), (_, end) in flows.values()],
                [e["args"]["name"] for e in events if e["name"] == "process_name"])

    def test_a_simulation(self):
        slices, flows, names = self.export("scatter", "-n", 6, "--tw", 0.25)
        self.assertEqual(names, [f"Rank {rank} (modelled time)" for rank in range(6)])
        self.assertEqual([e["pid"] for e in slices if e["name"] == "scatter"], [1, 2, 3, 4, 5, 6])
        self.assertEqual([(a["pid"] - 1, b["pid"] - 1, a["ts"], b["ts"]) for a, b in flows],
                         [(m["from"], m["to"], m["sent"], m["received"]) for m in
                          self.json("simulate scatter -n 6 --tw 0.25")["messages"]])

    def test_traces_without_rank_calls(self):
        for example in (harness.TESTS.parent / "data" / "examples").glob("*.mpiviz"):
            with self.subTest(example.name):
                messages = self.json("show", example)["messages"]
                self.assertEqual(len(self.export(example)[1]),
                                 sum(None not in (m["sent"], m["received"]) for m in messages))

    @needs("mpirun", "mpicc", "libmpiviz-record.so")
    def test_a_recording(self):
        (self.folder / "late.c").write_text(LATE_SENDER)
        self.call("mpicc", "-g", "late.c", "-o", "late")
        self.record(2, "./late")
        send, receive = self.export("a.mpiviz")[1][-1]
        self.assertEqual((send["name"], send["args"]["site"]), ("MPI_Send", "late.c:11"))
        self.assertEqual(receive["args"]["communicator"], '=SUM(1,"2")')
        self.assertEqual(receive["args"]["receive"],
                         {"peer": "MPI_ANY_SOURCE", "tag": 7, "count": 1, "datatype": "MPI_INT"})
        self.assertAlmostEqual(receive["args"]["wait_time_us"], max(send["ts"] - receive["ts"], 0),
                               places=2)
        self.assert_refused(self.mpiviz("export a.mpiviz --call 2 -o b.json", status=2), "--call")

    @needs("mpirun", "mpicc", "libmpiviz-record.so")
    def test_calls_that_overlap_have_tracks_of_their_own(self):
        self.call("mpicc", "-pthread", harness.TESTS / "programs" / "rank-calls.c", "-o", "calls")
        for program in ["./calls", "polls"], [EXERCISE, "threads", 5]:
            self.record(2, *program)
            slices, _, _ = self.export("a.mpiviz")
            self.assertEqual(
                [(e["name"], e["dur"] * 1000) for e in slices
                 if e["pid"] == 1 and e["name"].startswith("MPI_")],
                [(call["function"], call["duration"])
                 for call in self.json("show a.mpiviz --rank 0")["calls"]])


harness.main()
