"""The real window, on a display of its own, through the accessibility tree and the pointer."""

import os
import shutil
import subprocess

import harness
from harness import needs, processes_naming
from recording import EXERCISE, RecordingCase
from window import SHARED_LINK, WindowCase, ui

PROJECTOR = 1366, 768


class Stepping(WindowCase):
    def test_four_presses_finish_the_broadcast(self):
        self.start()
        self.see("^Binomial tree broadcast on 8 ranks$")
        self.button("Simulated")
        for step in 1, 2, 3:
            self.press("Step", f"^Step {step} of 3$")
            self.assertTrue(ui.is_sensitive(self.button("Step")))
        self.see(r"^Cost so far: 3·\(ts \+ tw·m\) = 33\.$")
        self.assertNotIn("sends 42", ui.dump(self.app))
        self.unfold("4 messages")
        self.see("Rank 6 sends 42 to rank 7")
        self.press("Step", "Every rank has finished")
        ui.wait_until(lambda: not ui.is_sensitive(self.button("Step")))
        ui.press(self.button("Back"))
        self.see_step("Step 3 of 3")
        self.press("Reset", "^Start$")
        self.assertTrue(ui.is_sensitive(self.button("Step")))
        self.assertNotIn("sends 42", ui.dump(ui.find(self.app, "History", "panel")))
        self.see("The root has a value")

    def test_keys_slider_history_and_play(self):
        self.start()
        ui.xdotool("key", "space", "Right", "Right", "Left")
        self.see_step("Step 2 of 3")
        self.click(ui.find(self.app, "Step 1 of 3", "list item"))
        self.see_step("Step 1 of 3")
        x, y, width, height = self.extents(ui.find(self.app, "Step slider"))
        ui.xdotool("mousemove", x + width * 5 // 6, y + height // 2, "click", 1)
        self.see_step("Step 3 of 3")
        self.drag(1, x + width * 5 // 6, y + height // 2, -width // 3, 0)
        self.see_step("Step 2 of 3")
        self.press("Reset", "^Start$")
        self.press("Play", "^Pause$")
        self.see("Every rank has finished", timeout=60)
        self.button("Play")

    def test_payloads_travel_unless_motion_is_reduced(self):
        self.start(animations=True)
        self.hover_over_card(4)
        self.see_status("holds nothing · Waiting")
        seen = set()

        def saw_flight():  # A busy computer may miss one.
            ui.xdotool("key", "Home", "space")
            ui.wait_until(lambda: seen.add(text := ui.text(self.status)) or "holds 42" in text)
            return "Rank 4 (100) holds nothing · Receiving" in seen
        ui.wait_until(saw_flight, "a payload in flight", timeout=60)


class Choosing(WindowCase):
    def test_a_drop_down_changes_the_picture(self):
        self.start()
        self.root_card()
        before = self.pixels()
        self.pick("Collective", 1)
        self.see("^Binomial tree scatter on 8 ranks")
        self.see("“:” separates values in different memory locations")
        ui.wait_until(lambda: self.pixels() != before)
        self.pick("Ranks", 2)
        self.see(" scatter on 4 ranks")
        ui.xdotool("key", "space")
        self.unfold("1 message")
        self.see("Rank 0 sends 3:4 to rank 2")
        self.press("Reset", "^Start$")
        self.see(" scatter on 4 ranks")

    def test_typed_choices(self):
        self.start()
        self.pick("Collective", 3)
        self.type_into("Ranks", "3")
        self.unfold("More Choices")
        self.type_into("Root", "2")
        self.see(" reduce on 3 ranks, root 2$")
        self.type_into("Values", "0.5 1 2")
        self.button("1 × double")
        self.pick("Operation", 10)
        self.type_into("Values", "<b>,&,c")
        self.see(r" reduce \(concat\)")
        ui.wait_until(lambda: ui.xdotool("key", "End", "n") or "<b>&c" in ui.dump(self.app))

    def test_a_typed_number_needs_no_enter(self):
        self.start()
        self.type_into("Ranks", "16", enter=False)
        self.see(" broadcast on 16 ranks")
        ui.xdotool("key", "space")
        self.see("^Step 1 of 4$")

    def test_a_choice_appears_only_where_it_applies(self):
        self.start()
        self.unfold("More Choices")
        self.assertFalse({"Radix", "Segment size", "Operation"} & self.names())
        self.pick_algorithm("K-nomial tree")
        self.type_into("Radix", "8")
        ui.wait_until(lambda: ui.xdotool("key", "End") or "1 step, 7 messages" in ui.dump(self.app))
        self.pick("Collective", 10)
        self.see(" barrier on 8 ranks$")
        self.assertFalse({"Radix", "Root", "Values"} & self.names())

    def test_a_restriction_names_another_algorithm(self):
        self.start()
        self.type_into("Ranks", "6")
        self.pick("Collective", 5)
        self.see("power of two; choose ring")
        self.assertFalse(ui.is_sensitive(self.button("Run on MPI")))
        self.pick_algorithm("Ring")
        self.see("^Ring allgather on 6 ranks$")
        self.unfold("More Choices")
        ui.find(ui.find(self.app, "Topology", "combo box"), "ring", "label")

    def test_code_cost_and_shared_links(self):
        self.start()
        self.pick("Collective", 4)
        ui.press(self.button("Code"))
        self.see(r"\(10 \+ 1·1\)·log 8 = 33")
        self.press("Step", "^▶$")
        self.assertRegex(ui.dump(self.app), r"label '▶'\n +label 'swap partial results")
        self.unfold("More Choices")
        self.pick("Topology", 1)
        self.see("The formula is for the topology hypercube")
        ui.xdotool("key", "End", "Left", "h")
        self.unfold("8 messages", within=ui.find(self.app, "Step 3 of 3", "list item"))
        self.see("Up to 4 messages share a link")
        ui.wait_until(lambda: self.outline(SHARED_LINK))

    def test_model_and_type_in_their_popovers(self):
        self.start()
        self.unfold("More Choices")
        self.open_menu("Machine")
        ui.press(self.button("loggp"))
        self.see_status("under LogGP with L = 2500")
        ui.xdotool("key", "Escape")
        self.open_menu("Count and Type")
        ui.press(self.button("double"))
        self.button("1 × double")

    def test_a_refusal_beside_the_code(self):
        self.start()
        ui.press(self.button("Code"))
        self.pick("Collective", 4)
        self.pick_algorithm("Swing")
        self.unfold("More Choices")
        self.button("8 × int64")
        self.type_into("Ranks", "6")
        self.see("swing for allreduce works only if")
        _, top, _, height = self.extents(self.status)
        self.assertLessEqual(top + height, 800, "the window has outgrown the screen")

    def test_bad_choices_get_a_sentence(self):
        self.start()
        self.unfold("More Choices")
        self.type_into("Root", "9")
        self.see("The root cannot be “9”; give a whole number from 0 to 7")
        self.type_into("Root", "7")
        self.type_into("Values", "1,2")
        self.see("takes 1 value")
        self.pick("Ranks", 1)
        self.see(" broadcast on 2 ranks$")
        self.see("the picture uses the default values")


class Teaching(WindowCase):
    RING = ["allreduce", "--algorithm", "ring", "-n", "4"]

    def copied(self, words):
        ui.xdotool("key", "ctrl+shift+c")
        self.see(f"^Copied: mpiviz {' '.join(self.RING[:3])} {words}$")

    def test_the_gallery_describes_each_algorithm(self):
        self.start(*self.RING)
        self.open_menu("Algorithm")
        gallery = ui.find(self.app, "Algorithms")
        listed = [(entry["title"], entry["good_for"]) for entry in self.json("list")
                  if entry["collective"] == "allreduce"]
        self.assertEqual([(entry.name, entry.description) for entry in gallery], listed)

    def test_the_count_follows_the_ranks_and_the_labels_toggle(self):
        self.start(*self.RING, "--step", "1", first="Status")
        self.see("Each message carries 1/4 of the vector")
        self.unfold("4 messages")
        self.see("Rank 0 sends [a-d]₀ to rank 1")
        ui.xdotool("key", "l")
        self.see(r"Rank 0 sends \d+ to rank 1")
        self.type_into("Ranks", "5")
        self.see("^Ring allreduce on 5 ranks$")
        ui.xdotool("key", "space", "5", "r")
        self.see("Each message carries 1/5 of the vector")
        self.copied("-n 5 --view buffers --step 1 --labels numbers")

    def test_a_copied_command_keeps_a_count_of_one(self):
        self.start(*self.RING, "--count", "1")
        self.copied("-n 4 --count 1")

    def legend(self):
        return {node.name for _, node in ui.walk(ui.find(self.app, "Legend", "panel"))}

    def test_presenting_fits_a_projector_and_keeps_still(self):
        self.start(size=PROJECTOR)
        ui.xdotool("key", "F5")
        ui.wait_until(lambda: "Status" not in self.names())
        place = self.extents(self.picture())
        self.assertGreaterEqual(place[2], 1340)
        self.assertGreaterEqual(place[3], 500)
        ui.wait_until(lambda: "Waiting" in self.legend() and "Sending" not in self.legend())
        ui.xdotool("key", "space")
        ui.wait_until(lambda: "Sending" in self.legend())
        caption = ui.find(self.app, "Caption", "panel")
        for _, node in ui.walk(caption):
            if node.getRoleName() == "label":
                self.assertIn(ui.text(node), self.spoken())
        ui.xdotool("key", "End")
        ui.wait_until(lambda: "Finished" in self.legend() and "Sending" not in self.legend())
        self.assertEqual(self.extents(self.picture()), place)
        self.assert_fits()

    def assert_fits(self):
        x, y, width, height = self.extents(self.app[0])
        self.assertLessEqual(x + width, PROJECTOR[0])
        self.assertLessEqual(y + height, PROJECTOR[1])

    def test_every_pane_at_once_fits_a_projector(self):
        (self.folder / "a.lesson").write_text(
            "# Long\nmpiviz allreduce --algorithm ring --beside rabenseifner --code --explain\n"
            + "Many words. " * 200)
        self.start("a.lesson", size=PROJECTOR)
        self.see("^Rabenseifner$")
        self.see("^6 steps · Modelled time: 74$")
        self.see("^14 steps · Modelled time: 154$")
        self.unfold("Try Other Choices")
        self.unfold("More Choices")
        for key, name in ("n", "Selection"), ("F5", "Legend"), ("ctrl+p", "Your Guess"):
            ui.xdotool("key", key)
            ui.find(self.app, name)
            self.assert_fits()
            self.assertGreater(self.extents(self.picture())[3], 300)

    def test_a_question_gives_nothing_away(self):
        (self.folder / "a.lesson").write_text(
            "# Ask\nmpiviz broadcast --step 1 --question --code\nHow many?\n"
            "mpiviz broadcast --step 2\nThree.\n")
        self.start("a.lesson", first="How many?")
        self.see_step("Step 1")
        self.assertNotRegex(ui.dump(self.app), "of 3|Step slider|log p|Binomial")
        self.assertFalse(ui.is_sensitive(self.button("Play")))
        ui.xdotool("key", "Home")
        self.see_step("Start")
        ui.xdotool("key", "End")
        self.see_step("Step 1")
        ui.xdotool("key", "space")
        self.see("^Three.$")
        self.see_step("Step 2 of 3")


class Pointing(WindowCase):
    def test_hovering_fills_status(self):
        self.start()
        self.hover_over_card(0)
        self.see_status(r"^Rank 0 \(000\) holds 42")
        self.hover_over_card(5)
        self.see_status(r"^Rank 5 \(101\) holds nothing")

    def test_a_click_selects_and_moves_nothing(self):
        self.start()
        card = self.root_card()
        self.hover_over_card(6)
        ui.xdotool("mousedown", 1, "mousemove_relative", 2, 1, "mouseup", 1, "mousemove", 0, 0)
        self.see_status("^Rank 6")
        self.assertEqual(self.root_card(), card)

    def test_right_and_middle_drags_pan(self):
        self.start()
        x, y, width, height = self.root_card()

        def is_at(*place):  # The card lies on whole pixels.
            return all(abs(a - b) <= 1 for a, b in zip(self.root_card(), (*place, width, height)))
        self.drag(3, 200, 500, 90, 60)
        ui.wait_until(lambda: is_at(x + 90, y + 60))
        self.drag(2, 200, 500, -40, 0)
        ui.wait_until(lambda: is_at(x + 50, y + 60))
        ui.press(self.button("Fit"))
        ui.wait_until(lambda: self.root_card() == (x, y, width, height))

    def test_left_drag_wheel_and_keys_zoom(self):
        self.start()
        x, y, width, height = self.root_card()
        for zoom_in in [lambda: self.drag(1, x + width // 2, y + height, 0, -70),
                        lambda: ui.xdotool("click", "--repeat", 2, 4),
                        lambda: ui.xdotool("key", "shift+Up", "shift+Up", "plus")]:
            zoom_in()
            ui.wait_until(lambda: self.root_card()[2] > 1.3 * width)
            ui.xdotool("key", "f")
            ui.wait_until(lambda: self.root_card() == (x, y, width, height))


class Files(WindowCase):
    def test_a_file_that_is_no_trace(self):
        (self.folder / "notes").write_text("These are only some notes of mine.")
        self.start("notes")
        self.see("notes is not an MPIViz trace")
        self.press("Step", "^Step 1 of 3$")

    def test_save_and_open(self):
        self.mpiviz("simulate gather -n 5 --root 3 -o g.mpiviz")
        self.start()
        self.choose("Main Menu", "Save the Trace…")
        self.answer_file_dialog("Save the Trace", self.folder / "saved.mpiviz")
        self.see("^saved.mpiviz$")
        self.assertEqual(self.json("show saved.mpiviz"), self.json("simulate broadcast"))
        ui.press(self.button("Open"))
        self.answer_file_dialog("Open a Trace", self.folder / "g.mpiviz")
        self.see(" gather on 5 ranks, root 3$")
        self.unfold("More Choices")
        self.assertEqual(ui.text(ui.find(self.app, "Root", "text")), "3")

    def test_a_dropped_file_opens(self):
        self.mpiviz("simulate gather -n 5 -o g.mpiviz")
        self.start()
        source = subprocess.Popen([harness.BUILD / "tests/drag-source", self.folder / "g.mpiviz"])
        self.addCleanup(source.wait)
        self.addCleanup(source.terminate)
        ui.wait_for_app(source)

        def dropped():
            ui.xdotool("mousemove", 50, 50, "mousedown", 1, "sleep", 0.3)
            for x in range(80, 500, 60):
                ui.xdotool("mousemove", x, x, "sleep", 0.1)
            ui.xdotool("mouseup", 1, "sleep", 0.5)
            return "gather on 5 ranks" in ui.dump(self.app)
        ui.wait_until(dropped, "the drop", timeout=60)

    def test_examples_group_by_host_and_output(self):
        self.start()
        self.choose("Recent Traces", "mpi-allreduce-4-hosts")
        self.button("Measured over MPI")
        ui.xdotool("key", "End", "Left")
        self.see("^Other switch$")
        ui.xdotool("key", "Home")
        self.hover_over_card(7)
        self.see_status("host node4 · switch leaf2")
        ui.xdotool("mousemove", 0, 0)
        self.see_status("^Measured")
        tree = self.root_card()
        self.choose("View", "Group by Host")
        ui.wait_until(lambda: self.root_card() != tree)
        ui.press(self.button("Measured over MPI"))
        details = ui.find(self.app, "Details and Output", "text")
        self.assertIn("node2, switch leaf1: ranks 2, 3", ui.text(details))


@needs("mpirun", "mpiviz-rank")
class RealRuns(WindowCase):
    def test_a_captured_trace_opens_and_steps(self):
        self.mpiviz("run allreduce -n 8 -o a.mpiviz")
        self.start("a.mpiviz")
        self.button("Measured over MPI")
        ui.find(ui.find(self.app, "Collective", "combo box"), "Allreduce", "label")
        for step in "^Step 1 of 3$", "^Step 2 of 3$", "^Step 3 of 3$", "Every rank has finished":
            self.press("Step", step)
        for rank in range(8):
            self.hover_over_card(rank)
            self.see_status(f"^Rank {rank} .* holds 36 · Finished")

    def test_a_failed_run_shows_who_stopped(self):
        self.mpiviz("run allreduce -n 8 -o a.mpiviz", *harness.fault("kill 5 5"), status=1)
        self.start("a.mpiviz")
        self.button("Measured over MPI, incomplete")
        ui.xdotool("key", "End")
        self.hover_over_card(5)
        self.see_status("holds 11 · Failed")
        self.hover_over_card(7)
        self.see_status("Blocked in step 2, waiting for rank 5")

    def test_run_on_mpi_and_back(self):
        self.start()
        self.press("Run on MPI", "^Cancel Run$|^Measured over MPI$")
        self.see("^Measured over MPI$", timeout=120)
        self.pick("Collective", 2)
        self.button("Simulated")
        (run,) = (self.folder / "mpiviz" / "runs").iterdir()
        self.choose("Recent Traces", run.stem)
        self.button("Measured over MPI")
        self.see(" broadcast on 8")

    def test_a_run_can_be_cancelled_and_does_not_freeze_the_window(self):
        slow = self.folder / "mpirun"
        slow.write_text(f"#!/bin/sh\nexec tail -f {slow} >/dev/null\n")
        slow.chmod(0o755)
        self.start(PATH=f"{self.folder}:{os.environ['PATH']}")
        self.press("Run on MPI", "^Cancel Run$")
        ui.wait_until(lambda: processes_naming(slow))
        self.press("Step", "^Step 1 of 3$")
        self.press("Cancel Run", "^Run on MPI$")
        self.assertEqual(processes_naming(slow), [])
        self.assertEqual(list((self.folder / "mpiviz" / "runs").iterdir()), [])

    def test_a_run_does_not_replace_a_later_choice(self):
        gate = self.folder / "gate"
        slow = self.folder / "mpirun"
        slow.write_text(f'#!/bin/sh\nuntil test -e {gate}; do sleep 0.1; done\n'
                        f'exec {shutil.which("mpirun")} "$@"\n')
        slow.chmod(0o755)
        self.start(PATH=f"{self.folder}:{os.environ['PATH']}")
        self.press("Run on MPI", "^Cancel Run$")
        self.pick("Collective", 2)
        self.see(" gather on 8")
        gate.touch()
        self.see("The run has finished", timeout=120)
        self.see(" gather on 8")
        self.click(ui.find(self.app, "Replay", "label"))
        self.see("^Measured over MPI$")

    def test_missing_mpirun(self):
        self.start(PATH=str(self.folder))
        self.press("Run on MPI", "Cannot find mpirun; install Open MPI")


class Programs(WindowCase, RecordingCase):
    def cell(self, text):
        return ui.find(ui.find(self.app, "Calls"), text, "label")

    def test_choosing_and_sorting_calls(self):
        self.start(harness.TESTS / "data" / "v2-recorded.mpiviz")
        self.see("^Call 1: MPI_Allreduce on 2 ranks$")
        self.assertFalse({"Run on MPI", "Collective", "Code", "Numbers"} & self.names())
        ui.press(self.button("Step"))
        self.unfold("2 messages")
        self.see("Rank 0 sends 1 to rank 1")
        self.click(self.cell("MPI_Gather"))
        self.see("^Call 2: MPI_Gather on 2 ranks, root 1$")
        self.press("Step", "Rank 0 sends 0:1 to rank 1")

        profile = self.json("profile", harness.TESTS / "data" / "v2-recorded.mpiviz")
        slowest = max(profile["functions"], key=lambda function: function["time"])["function"]
        self.click(self.cell("In MPI"))
        top = self.extents(self.cell("In MPI"))[1]
        ui.wait_until(lambda: 0 < self.extents(self.cell(slowest))[1] - top < 40,
                      "the slowest on top")
        self.press("All Calls", "^exercise on 2 ranks$")
        self.press("Back to Simulating", "^Simulated$")

    @needs("mpirun", "otf2-print")
    def test_repeats_of_an_archive_of_calls_only(self):
        self.record(2, EXERCISE, "point-to-point", options="--calls-only")
        self.mpiviz("export a.mpiviz -o out.otf2")
        self.start("out.otf2", "--call", "2")
        self.click(self.cell("MPI_Barrier"))
        self.see("^of 24, repeat 1 of 12$")
        self.see("recorded as calls only")
        self.press("Next Repeat", "^Call 3: MPI_Barrier")

    @needs("otf2-print")
    def test_cancelling_an_import(self):
        self.mpiviz("simulate allreduce -o a.mpiviz")
        self.mpiviz("export a.mpiviz -o out.otf2")
        slow = self.folder / "out" / "5.evt"  # The import waits here until the pipe is opened.
        slow.unlink()
        os.mkfifo(slow)
        self.start("out.otf2", first="Cancel Import")
        self.press("Cancel Import", " broadcast on 8")
        slow.write_bytes(b"")
        self.press("Step", "^Step 1 of 3$")


harness.main()
