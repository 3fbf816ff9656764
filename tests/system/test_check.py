"""The verdicts of mpiviz check, on code as students write it. Each file's first line says what it
deserves, and a comment “here” marks the line that the report must give."""

import os
import re
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import harness
from harness import MPIVIZ, TESTS, Case, needs

STUDENTS = TESTS / "students"


def students(pattern):
    """The files whose first line fits, each with the match."""
    firsts = ((path, path.read_text().splitlines()[0].strip("/*#! "))
              for path in sorted(STUDENTS.glob("[a-z]*")))
    return [(path, match) for path, line in firsts if (match := re.fullmatch(pattern, line))]


def is_not(status, scorecard):
    return {aspect: [value for value in marks if marks[value] != status]
            for aspect, marks in scorecard.items() if set(marks.values()) != {status}}


@needs("mpirun", "mpicc", "mpiviz-checker")
class Check(Case):
    def check(self, name, options="", **more):
        path, = STUDENTS.glob(f"{name}.*")
        return self.json(f"check {name.split('-')[0]} --no-sandbox", path, *shlex.split(options),
                         **more)

    def check_all(self, files, options):
        """Most of them are first assignments, which leave MPI_IN_PLACE out."""
        def check(path):
            return self.check(path.stem, f"{options(path)} --no-in-place -o {path.stem}.mpiviz",
                              status=None)

        with ThreadPoolExecutor(2) as pool:
            return zip(files, pool.map(check, [path for path, _ in files]))

    def skip_if_unsupported(self, path, grade):
        if path.suffix == ".py" and re.search("mpi4py|numpy", str(grade), re.IGNORECASE):
            self.skipTest("needs NumPy, and an mpi4py for this MPI")
        if path.stem == "bcast-to-itself" and grade["failures"][0]["kind"] == "deadlock":
            self.skipTest("this MPI does not buffer a send to the rank itself")
        compiler = {".f90": "mpifort", ".cpp": "mpicxx"}.get(path.suffix, "mpicc")
        if not shutil.which(compiler):
            self.skipTest(f"needs {compiler}")

    def test_right_code_passes(self):
        files = students(r"passes as ([\w-]+)(?:: (.*))?")
        for (path, expected), grade in self.check_all(files, lambda _: "-n 1-8,13"):
            with self.subTest(path.name):
                self.assertEqual((grade["passed"], grade["failures"]), (True, []))
                self.assertEqual(is_not("holds", grade["scorecard"]), {})
                self.assertEqual(grade["algorithm"] or "none", expected[1])
                self.assertEqual(len(grade["remarks"]), bool(expected[2]), grade["remarks"])
                self.assertIn(expected[2] or "", "".join(grade["remarks"]))
        self.assertGreaterEqual(len(files), 20)

    def test_wrong_code_fails_on_its_smallest_case(self):
        def options(path):
            return (f"-n 1-{5 if 'wild' in path.name else 4} "
                    f"--timeout {5 if 'endless' in path.name else 3600}")

        files = students(r"([\w-]+): (.*)")
        for (path, expected), grade in self.check_all(files, options):
            with self.subTest(path.name):
                self.skip_if_unsupported(path, grade)
                failure = grade["failures"][0]
                self.assertEqual((grade["passed"], failure["kind"]), (False, expected[1]), failure)
                self.assertTrue(failure["message"].startswith(expected[2]), failure)
                self.assertEqual(self.json("show", grade["trace"])["ranks"], failure["ranks"])
                self.assertIn(f"{path.name}:{failure['line']}", failure["message"])
                if re.search(r"[*/#!] here\b", path.read_text()):
                    self.assertIn(" here", path.read_text().splitlines()[failure["line"] - 1])
        self.assertGreaterEqual(len(files), 35)

    def test_the_scorecard_and_its_options(self):
        for name, options, fails, narrower in [
                ("allreduce-sums-doubles", "-n 1-3",
                 {"type": ["int", "string"], "op": ["min", "max", "concat"], "in-place": ["yes"]},
                 "-n 1-3 --type double --op sum --no-in-place"),
                ("allreduce-powers-of-two", "-n 1-8 --no-in-place", {"ranks": list("3567")},
                 "-n 1,2,4,8 --no-in-place"),
                ("bcast-root-zero", "-n 1-3", {"root": ["1", "2"]}, "-n 1-3 --root 0"),
                ("bcast-small-array", "-n 3 --count 5,3000,p --type int",
                 {"count": ["3000"], "safety": ["memory"]}, "-n 3 --count 5,p --type int"),
                ("allgather-ring", "-n 3 --type int,gaps",
                 {"type": ["gaps"], "in-place": ["yes"]}, "-n 3 --type int --no-in-place"),
                ("allgather-sends-first", "-n 1-3 --no-in-place", {"safety": ["buffering"]}, None)]:
            with self.subTest(name):
                grade = self.check(name, options, status=1)
                self.assertEqual(is_not("holds", grade["scorecard"]), fails)
                self.assertEqual(grade["passes_with"], narrower)
                if narrower:
                    self.assertTrue(self.check(name, narrower)["passed"])

    def test_one_cause_is_told_once(self):
        """A large size has few cases, and so no twin that would show the cause of a failure."""
        for name, options, kind, fails in [
                ("allgather-sends-first", "-n 2,16 --type int,string", "unsafe", "buffering"),
                ("reduce-in-order-of-arrival", "-n 3,7 --root 0", "wrong-result", "order")]:
            with self.subTest(name):
                grade = self.check(name, f"{options} --count 1,4p --no-in-place", status=1)
                self.assertEqual([failure["kind"] for failure in grade["failures"]], [kind])
                self.assertEqual(is_not("holds", grade["scorecard"]), {"safety": [fails]})

    def test_a_fault_with_one_root_earns_no_other_blame(self):
        grade = self.check("scatter-keeps-the-first-block", "-n 3 --type int", status=1)
        self.assertEqual((len(grade["failures"]), grade["remarks"]), (1, []))

    def test_a_static_variable_is_no_fault_of_order(self):
        grade = self.check("scan-keeps-its-distance", "-n 2 --no-in-place", status=1)
        self.assertNotEqual(grade["scorecard"]["safety"]["order"], "fails")
        self.assertIn("keeps its value", "".join(grade["remarks"]))

    def test_sends_that_are_posted_first_wait_for_no_receive(self):
        """Each of 6 ranks sends in the order 0, 1, 2…, so the last message leaves in step 9."""
        grade = self.check("alltoall-posts-its-sends-first", "-n 6 --count 1 --no-in-place")
        self.assertEqual(grade["cost"]["steps"], 9)

    def test_the_whole_standard(self):
        grade = self.check("allgather-in-place", "-n 1-5 --type int,long,float,gaps")
        self.assertEqual(grade["scorecard"]["in-place"], {"yes": "holds"})
        self.assertEqual(self.check("bcast-binomial")["contract"]["ranks"], "1-16")

    def test_a_name_must_fit_every_size(self):
        self.assertEqual(self.check("bcast-four-children", "-n 1-5")["algorithm"], "linear")
        grade = self.check("bcast-four-children", "-n 1-6")
        self.assertEqual((grade["algorithm"], grade["shape"]),
                         (None, "a tree with 4 children a rank"))

    def test_cost_beside_the_best(self):
        grade = self.check("bcast-linear-with-barrier", "-n 3,8")
        self.assertEqual(grade["cost"], {"ranks": 8, "count": 32, "steps": 7, "best_steps": 3,
                                         "bytes": 7 * 128, "best_bytes": 7 * 128})
        self.assertEqual([cost["steps"] for cost in grade["costs"]], [2, 7])

    def test_the_failing_trace_shows_the_cause(self):
        self.check("allgather-receives-first", "-n 3 -o a.mpiviz", status=1)
        self.assertEqual(self.json("explain a.mpiviz")["deadlock"], [0, 2, 1])
        self.check("reduce-in-the-input", "-n 2 -o a.mpiviz", status=1)
        self.assertIn("changed its send buffer", self.mpiviz("explain a.mpiviz").stdout)

    @needs("mpiviz-draw")
    def test_the_picture_shows_whose_inputs_a_rank_holds(self):
        """Rank 1 ends without rank 2's value, and the two others are right."""
        self.check("allreduce-powers-of-two", "-n 3 -o a.mpiviz", status=1)
        self.mpiviz("export a.mpiviz --step end --labels names -o a.tex")
        picture = (self.folder / "a.tex").read_text()
        self.assertIn("wrong or not known", picture)
        self.assertEqual(re.findall(r"\{a\};\n.*\{(\d+)\};", picture), ["01"])
        self.assertIn("Allreduce by my_allreduce", self.mpiviz("explain a.mpiviz").stdout)

    def test_an_interrupt_is_no_verdict(self):
        with subprocess.Popen([MPIVIZ, "check", "bcast", STUDENTS / "bcast-endless-loop.c",
                               "--timeout", "100", "--no-sandbox"], cwd=self.folder, text=True,
                              stderr=subprocess.PIPE,
                              env={**os.environ, "TMPDIR": str(self.folder)}) as check:
            harness.wait_until(self.files, "the check to start")
            check.terminate()
            self.assertIn("interrupted", check.communicate(timeout=100)[1])
        self.assertEqual((check.returncode, [*self.folder.glob("mpiviz*")]), (2, []))


harness.main()
