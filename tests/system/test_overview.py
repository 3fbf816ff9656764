"""A recorded program opens on its overview, and clicks and keys lead from there to its steps."""

import os
import re
import shutil

import window
import harness
from harness import TESTS, needs
from recording import RecordingCase
from window import WindowCase, ui

COMPUTING = (0xBF, 0xE6, 0xD8)
WAITING = (0xED, 0xA4, 0x26)
N_RANKS = 4
SLOW_RANK = 2

PROGRAM = """\
#include <mpi.h>
#include <unistd.h>

int main(int argc, char **argv)
{
    int rank, sum;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (argc > 1)
        MPI_Recv(&sum, 1, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    for (int i = 0; i < 10; i++) {
        usleep(rank == 2 ? 200000 : 0); /* <b>&amp; */
        MPI_Allreduce(&rank, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    }
    MPI_Finalize();
}
"""
RECEIVE_LINE, ALLREDUCE_LINE = 11, 14


def is_selected(row):
    return row.getState().contains(window.pyatspi.STATE_SELECTED)


@needs("mpirun", "mpicc", "libmpiviz-record.so")
class Overview(WindowCase, RecordingCase):
    def setUp(self):
        super().setUp()
        if "MV_HAVE_LIBDW 1" not in (harness.BUILD / "config.h").read_text():
            self.skipTest("needs libdw")
        (self.folder / "app.c").write_text(PROGRAM)
        self.call("mpicc", "-g", "app.c", "-o", "app")

    def open_run(self, *arguments):
        self.record(N_RANKS, "./app")
        self.start("a.mpiviz", *arguments, first="The whole run")

    def see_place(self, pattern):
        ui.wait_until(lambda: re.search(pattern, self.spoken()), f"a place like {pattern}")

    def rows(self, name):
        table = ui.find(self.app, name)
        ui.find(table, role="list item")
        return [node for _, node in ui.walk(table) if node.getRoleName() == "list item"]

    def lane(self, rank):
        """A point on screen in a rank's lane, within the first iteration."""
        left, top, width, height = ui.wait_until(lambda: self.outline(WAITING), "the lanes")
        legend = 31  # from the last lane's end to the legend's
        return left + width // 25, top + int((height - legend) * (rank + 0.5) / N_RANKS)

    def count_in_lane(self, rank, colour):
        y = self.lane(rank)[1]
        rgb, _, top, width = self.pixels()
        row = rgb[3 * width * (y - top):3 * width * (y - top + 1)]
        return sum(row[i:i + 3] == bytes(colour) for i in range(0, len(row), 3))

    def test_the_picture_and_the_profile_show_the_straggler(self):
        self.open_run()
        printed = self.mpiviz("profile a.mpiviz").stdout
        self.see(f"^{re.escape(printed.splitlines()[0])}$")
        for rank in range(N_RANKS):
            computes = self.count_in_lane(rank, COMPUTING) > self.count_in_lane(rank, WAITING)
            self.assertEqual(computes, rank == SLOW_RANK, rank)

        for tab, table in ("Source Lines", "Source Line"), ("Loops", "Loop"), ("Ranks", "Rank"):
            self.click(ui.find(ui.find(self.app, "Profile"), tab, "label"))
            for row in self.rows(f"Time by {table}")[:N_RANKS]:
                cells = [cell.partition(": ")[2] for cell in row.name.split("; ")]
                self.assertRegex(printed, " +".join(map(re.escape, filter(None, cells))))
        self.click(self.rows("Time by Rank")[SLOW_RANK])
        self.see_place(f"^Rank {SLOW_RANK}. .*made the others wait")

    def test_keys_lead_to_a_call_and_its_steps_and_back(self):
        self.open_run()
        for keys, place in [("Return", "^Loop 1. 10 iterations"), ("Return", "^Loop 1, iteration"),
                            ("End Left", "iteration 9 of 10"), ("Return", "^MPI_Allreduce on ")]:
            ui.xdotool("key", *keys.split())
            self.see_place(place)
        self.see(rf"^{ALLREDUCE_LINE} ▸ +MPI_Allreduce\(&rank")
        self.see(r"/\* <b>&amp; \*/$")
        ui.xdotool("key", "Return")
        self.see(f"^Call 9: MPI_Allreduce on {N_RANKS} ranks$")
        ui.press(self.button("Back to: Overview"))
        self.see_place("^MPI_Allreduce on rank")
        for place in "iteration 9 of 10", "^Loop 1. ", "^The whole run":
            ui.xdotool("key", "Escape")
            self.see_place(place)

    def test_a_bar_a_row_and_a_finding_lead_to_each_other(self):
        self.open_run("--explain")
        self.see(f"^Rank {SLOW_RANK} holds")
        ui.xdotool("mousemove", *self.lane(0))
        self.see_status("^MPI_Allreduce on rank 0")
        ui.xdotool("click", 1)
        self.see_place(f"^MPI_Allreduce on rank 0.* waited .* for rank {SLOW_RANK}")
        row = self.rows("Time by Source Line")[0]
        self.assertTrue(is_selected(row))
        self.click(row)
        self.see_place(f"^MPI_Allreduce at app.c:{ALLREDUCE_LINE} .* 40 calls")

        answers = ui.find(self.app, "Answers")
        self.click(ui.find(answers, role="label"))
        self.see_place(f"^Computing on rank {SLOW_RANK}")
        self.assertTrue(is_selected(self.rows("Time by Rank")[SLOW_RANK]))
        self.assertIn("Waiting", ui.dump(answers))  # a heading of the loop's table

        (self.folder / "app.c").unlink()
        os.mkfifo(self.folder / "app.c")
        ui.xdotool("key", "Right")
        self.see(f"^Line {ALLREDUCE_LINE} of .*app.c is not at hand")

    def test_a_hang_opens_on_its_fault(self):
        self.mpiviz("record -o a.mpiviz --timeout 8 -- mpirun -n 2 ./app hang", status=1)
        self.start("a.mpiviz", first="Status")
        self.see("[Dd]eadlock")
        self.see_place(f"^MPI_Recv on rank .*app.c:{RECEIVE_LINE} .*Never returned")
        self.see(rf"^{RECEIVE_LINE} ▸ +MPI_Recv\(")
        x, y, width, _ = self.extents(self.picture())
        for rank in 0, 1:  # Both are in view, in the column on the right.
            ui.xdotool("mousemove", x + width - 60, y + 100 + 120 * rank)
            self.see_status(f"^MPI_Recv on rank {rank}.*Never returned")

    def test_a_trace_without_rank_calls_shows_its_steps(self):
        shutil.copy(TESTS / "data" / "v2-recorded.mpiviz", self.folder / "old.mpiviz")
        self.start("old.mpiviz", "--view", "overview")
        self.see("^Call 1: MPI_Allreduce")
        self.see("has no overview")

    def test_export(self):
        self.open_run()
        for suffix in "png", "svg", "pdf", "html", "tex":
            self.mpiviz(f"export a.mpiviz --view overview -o a.{suffix}")
        self.mpiviz("export a.mpiviz -o a.json")
        for suffix in "png", "json":
            path = self.folder / f"window.{suffix}"
            ui.xdotool("search", "--onlyvisible", "--name", "MPIViz", "windowfocus", "--sync")
            ui.xdotool("key", "ctrl+e")
            self.answer_file_dialog("Export as", path)
            ui.wait_until(path.exists, "the export")
            self.assertEqual(path.read_bytes(), path.with_stem("a").read_bytes())
        self.assertIn("Transferring", (self.folder / "a.tex").read_text())
        for words, reason in [("reduce -o b.png", "has no overview"), ("a.mpiviz -o b.csv", "view"),
                              ("a.mpiviz --step 1 -o b.png", "--step")]:
            self.assert_refused(self.mpiviz(f"export {words} --view overview", status=2), reason)


harness.main()
