"""The window as a lecturer and a student use it: views, answers, exercises, lessons and exports."""

import re
import shlex
import subprocess

import harness
from harness import TESTS, needs
from recording import EXERCISE
from window import WindowCase, ui

MARK = (0xC2, 0x18, 0x8F)
LESSONS = TESTS.parent / "data" / "lessons"


class LectureCase(WindowCase):
    def hear(self, text):
        ui.wait_until(lambda: text in self.spoken(), f"a description with {text}")

    def click_card(self, rank):
        self.hover_over_card(rank)
        self.see_status(f"^Rank {rank} ")
        ui.xdotool("sleep", 0.3, "mousemove_relative", 0, 8, "click", 1)


class Views(LectureCase):
    def test_all_views_share_the_step_and_the_selection(self):
        self.start("mpi-allreduce-4-hosts")
        ui.xdotool("key", "End", "v")
        self.see(r"On rank 0: 36 = \(\(\(1\+2\)\+\(3\+4\)\)\+\(\(5\+6\)\+\(7\+8\)\)\)")
        pictures = []
        for key in "123456789":
            ui.xdotool("key", key)
            pictures.append(ui.wait_until(
                lambda: self.outline(MARK) and (now := self.pixels()) not in pictures and now, key))
            self.see("^Finished$")
        self.see("^Every Step$")
        ui.xdotool("key", "Escape")
        ui.wait_until(lambda: not self.outline(MARK))

    def test_the_tree_glides_onto_the_cube(self):
        self.start(animations=True)
        tree = self.root_card()

        def seen_on_the_way():  # A busy computer may miss it.
            ui.xdotool("key", "1")
            ui.wait_until(lambda: self.root_card() == tree)
            ui.xdotool("key", "4")
            return len({self.root_card() for _ in range(12)} - {tree}) > 1
        ui.wait_until(seen_on_the_way, "a card on its way", timeout=90)

    def test_clicking_a_value_and_a_message(self):
        self.start("reduce", "--step", "3", first="Step 3 of 3")
        self.click_card(4)
        self.see(r"On rank 4: 26 = \(\(5\+6\)\+\(7\+8\)\)")
        ui.xdotool("key", "Escape", "Home", "Right", "m")
        self.see("Step 1, rank 1 → rank 0, 8 B: 2\nFrom: Input, block 0.* Route: 1 → 0, 1 hop")
        x, y, width, height = ui.wait_until(lambda: self.outline(MARK))
        ui.xdotool("key", "Escape")
        self.see("^Legend$")
        ui.xdotool("mousemove", x + width // 2, y + height // 2, "click", 1)
        self.see("Step 1, rank 1 → rank 0")

    def test_going_to_a_rank_by_keyboard_and_screen_reader(self):
        self.start("scatter", "-n", "4096")
        ui.xdotool("key", "Right")
        self.hear("Step 1 of 12. ")
        ui.xdotool("key", "ctrl+g", "type", "5000")
        ui.xdotool("key", "Return")
        self.see("The rank cannot be “5000”")
        ui.xdotool("key", "ctrl+a", "type", "2048")
        ui.xdotool("key", "Return")
        self.hear("Rank 2048 (100000000000) holds 2049:2050")
        self.see_status("^Rank 2048 ")
        ui.xdotool("key", "n")
        self.hear("Rank 2049 (100000000001) holds nothing")
        ui.xdotool("key", "F1")
        self.see("^Next message$")


class Answers(LectureCase):
    def test_explain_highlights_the_critical_path(self):
        self.start("mpi-allreduce-4-hosts")
        self.press("Explain", "allreduce by the algorithm hypercube")
        ui.wait_until(lambda: self.outline(MARK))

    def test_what_led_to_a_rank_of_a_recording(self):
        self.start("recorded-collectives", "--call", "2", "--step", "2", first="Step 2 of 3")
        ui.xdotool("key", "n", "v")
        self.see("messages have led up to rank 0")
        ui.wait_until(lambda: self.outline(MARK))

    def test_long_strings_are_abridged(self):
        """Laying all of them out would freeze the window for minutes."""
        self.start(*"allreduce -n 16 --op concat --count 300 --step 4".split(), first="Step 4 of 4")
        ui.xdotool("key", "l", "n")
        self.see(r"(?s)^Rank 0 \(0000\) holds .{2000,4000}… · ")

    def test_an_answer_leads_to_its_call(self):
        self.start("recorded-deadlock", "--call", "2", "--explain")
        self.see("^In call 3: Deadlock")
        self.click(ui.find(self.app, "Answers")[0])
        self.see("^Call 3: Point-to-point")
        self.see_status("^Rank 0 .* Blocked")

    def test_side_by_side_from_the_comparison(self):
        self.start("allreduce", "--count", "8")
        self.choose("Compare", "Compare Algorithms")
        self.see("Above a count of 24, the model has Rabenseifner faster")
        ui.press(ui.find(self.app, "Table", "page tab"))
        # A button ignores a press until its page is on screen.
        ui.wait_until(lambda: self.extents(self.button("Steps"))[3] > 10, "the table")
        self.press("Steps", "^Steps ▲$")
        self.press("Steps ▲", "^Steps ▼$")
        self.assertLess(*(self.extents(ui.find(self.app[1], name, "label"))[1]
                          for name in ("Segmented ring", "Recursive doubling")))
        self.press("Side by Side: Reduce-broadcast", "^6 steps · Modelled time: 108$")
        self.see("^Reduce-broadcast$")
        self.see("They first differ in step 1. Only in the first does rank 0 send 64 B to rank 1")
        self.press("Go to Difference", "^Reduce, step 1 of 3$")
        ui.wait_until(lambda: self.outline(MARK))
        self.press("End Side by Side", "^Recursive doubling allreduce on 8 ranks$")

    def test_a_step_that_only_the_longer_side_has(self):
        words = ["allreduce", "--step", "5", "--beside", "rabenseifner"]
        self.start(*words, first="Allgather, step 2 of 3")
        self.hear("Recursive doubling: Finished. ")
        self.hear("Rabenseifner: Allgather, step 2 of 3. ")
        ui.xdotool("key", "ctrl+shift+c")
        self.see(f"^Copied: mpiviz {' '.join(words)}$")

    @needs("mpirun", "libmpiviz-record.so")
    def test_a_call_on_some_ranks_beside_its_simulation(self):
        self.mpiviz("record -o a.mpiviz -- mpirun -n 4", EXERCISE, "communicators")
        call = next(call["call"] for call in self.json("show a.mpiviz")["calls"]
                    if call["function"] == "MPI_Bcast")
        self.start("a.mpiviz", "--call", str(call), "--beside", "simulation")
        self.see("They send the same messages in every step")
        self.press("Back to Simulating", "^Broadcast on 2 ranks, root 0$")

    def test_a_run_beside_its_simulation(self):
        self.start("mpi-allreduce-4-hosts")
        self.choose("Compare", "Beside Its Simulation")
        self.see("They send the same messages in every step")
        self.see("^Recursive doubling · Measured over MPI$")
        self.see("^3 steps · Measured time: ")

    @needs("mpirun", "mpicc", "mpiviz-checker")
    def test_check_my_code(self):
        self.start()
        self.choose("Main Menu", "Check My Code…")
        source = TESTS / "students" / "allgather-receives-first.c"
        ui.press(self.button("Choose Files…"))
        self.answer_file_dialog("Choose the Files", source)
        self.see("my_allgather failed", timeout=120)
        self.press("Step Through", "^Recorded.*incomplete$")


class Exercises(LectureCase):
    def test_predicting_by_pointer_and_by_keyboard(self):
        self.start("broadcast", "--predict", first="Who sends to whom in step 1?")
        for rank in 0, 4:
            self.click_card(rank)
        entry = ui.find(self.app, "Your Guess", "text")
        ui.wait_until(lambda: ui.text(entry) == "0>4")
        self.press("Check", "Step 1: all correct")
        self.press("Next Question", "^What does rank 0 send to rank 4 in step 1")
        self.type_into("Your Guess", "42")
        self.see("^Right")
        ui.xdotool("key", "Return")
        self.see("^How long does step 1 take")
        self.type_into("Your Guess", "1")
        self.see("That leaves out ts")
        self.press("Next Step", "^Who sends to whom in step 2")
        self.type_into("Your Guess", "0>2 1>3")
        self.see("1 right, 1 wrong, 1 missed.\nWrong: 1 → 3. Rank 1 has nothing to send yet")

    def test_every_page_of_every_lesson(self):
        self.start()
        for path in LESSONS.glob("*.lesson"):
            title, *pages = path.read_text()[2:].split("\n## ")
            WindowCase.choose(self, "Lessons", title.strip())
            for page in pages:
                self.see(f"^{re.escape(page.splitlines()[0])}$")
                self.see_status("^(?!Working)")
                self.assertNotIn("Dismiss", self.names(), page)
                ui.xdotool("key", "ctrl+Page_Down")

    def test_a_question_gives_nothing_away(self):
        (self.folder / "mine.lesson").write_text(
            "# Mine\nmpiviz allreduce --algorithm ring -n 4 --step 1 --code --question\nHow many?\n"
            "mpiviz allreduce --algorithm ring -n 4 --step 1\nSix.\n")
        self.start("mine.lesson", first="How many?")
        self.see_step("Step 1")
        self.assertNotRegex(ui.dump(self.app), r"1 of \d|Allgather|p − 1|once more")
        ui.xdotool("key", "space")
        self.see_step("Reduce-scatter, step 1 of 3")

    def test_presenting_a_lesson_with_a_remote(self):
        (self.folder / "mine.lesson").write_text(
            "# Mine\nmpiviz gather -n 2\nFirst <b>\nmpiviz scatter -n 4 --view memory\nSecond\n")
        self.start("mine.lesson")
        self.see("^First <b>$")
        ui.xdotool("key", "F5", "Page_Down")
        self.see_step("Step 1 of 1")
        self.assertNotIn("History", ui.dump(self.app))
        ui.xdotool("key", "period")
        ui.wait_until(lambda: not any(self.pixels()[0]), "a black screen")
        ui.xdotool("key", "period", "Page_Down", "Page_Down")
        self.see("scatter on 4 ranks")
        ui.xdotool("key", "Escape")
        self.see("^Memory$")
        self.unfold("Try Other Choices")
        self.assertEqual(ui.text(ui.find(self.app, "Ranks", "text")), "4")

    def test_a_lesson_with_a_mistake(self):
        (self.folder / "mine.lesson").write_text("# Mine\nmpiviz gather --view pie\n")
        self.start("mine.lesson")
        self.see("Line 2: There is no view called “pie”")


class Sharing(LectureCase):
    @needs("xclip")
    def test_copy_as_command(self):
        words = ["reduce", "-n", "2", "--type", "string", "--op", "concat", "--values", "<a b>,&"]
        self.start(*words)
        ui.xdotool("key", "5", "Right", "ctrl+shift+c")
        self.see("^Copied: mpiviz reduce")
        copied = subprocess.check_output(["xclip", "-o", "-selection", "clipboard"], text=True)
        self.assertEqual(shlex.split(copied), ["mpiviz", *words, "--view", "memory", "--step", "1"])

    def test_exports_are_the_command_lines(self):
        self.start("scatter", "--view", "memory", "--step", "2", first="Step 2 of 3")
        ui.xdotool("key", "ctrl+e")
        self.answer_file_dialog("Export as", self.folder / "a.png")
        ui.wait_until((self.folder / "a.png").exists)  # On a busy computer, its notice may be gone.
        self.mpiviz("export scatter --view memory --step 2 -o b.png",
                    env={"XDG_CONFIG_HOME": str(self.folder)})
        self.assertEqual(*((self.folder / name).read_bytes() for name in ("a.png", "b.png")))
        self.choose("Main Menu", "Export Worksheet…")
        self.answer_file_dialog("Export a Worksheet", self.folder / "sheet.pdf")
        ui.wait_until((self.folder / "sheet-key.pdf").exists)

    def test_size_speed_and_colours_are_remembered(self):
        self.start()
        self.choose("Main Menu", "Colours", "Dark")
        ui.wait_until(lambda: self.pixels()[0][:3] == b"\x1e\x1e\x1e")
        ui.xdotool("search", "--onlyvisible", "--name", "^MPIViz$", "windowfocus", "--sync",
                   "windowsize", "--sync", 1100, 760, "key", "bracketright")
        ui.wait_until(lambda: self.extents(self.status)[2] < 1100)
        size = self.extents(self.status)
        ui.wait_until(lambda: "speed=2" in (self.folder / "mpiviz" / "settings.ini").read_text())
        self.stop()
        self.start()
        ui.wait_until(lambda: self.pixels()[0][:3] == b"\x1e\x1e\x1e")
        self.assertEqual(self.extents(self.status), size)


harness.main()
