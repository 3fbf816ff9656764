"""mpiviz check: other languages and signatures, a whole class, and the sandbox."""

import csv
import json
import os
import re
import shlex
import socket
import subprocess

import harness
from harness import MPIVIZ, TESTS, Case, needs
from window import WindowCase, ui

CODE = TESTS / "submissions"
SMALL = "-n 1-3 --count 0,1,5"
BINOMIAL = (TESTS / "students" / "bcast-binomial.c").read_text()
LINEAR = (TESTS / "students" / "bcast-linear-with-barrier.c").read_text()
WRONG = (TESTS / "students" / "bcast-too-few-rounds.c").read_text()


def bcast(body):
    """On one rank it passes, unless the body returns an error."""
    headers = "mpi stdio stdlib string unistd fcntl signal sys/socket sys/un arpa/inet".split()
    return "".join(f"#include <{name}.h>\n" for name in headers) + (
        "int my_bcast(void *b, int n, MPI_Datatype t, int root, MPI_Comm c)\n"
        f"{{\n{body}\nreturn MPI_SUCCESS;\n}}\n")


@needs("mpirun", "mpicc", "bwrap", "mpiviz-grader")
class Grading(Case):
    def write(self, files):
        for name, text in files.items():
            (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / name).write_text(text)

    def by_name(self, words, *more, **options):
        return {grade["name"]: grade for grade in self.json(words, *more, **options)}


@needs("mpicxx", "mpifort")
class Languages(Grading):
    def test_mpis_own_signature(self):
        grades = self.by_name(f"check bcast {SMALL}", *sorted(CODE.glob("bcast-*")), status=1)
        self.assertEqual({name: grade["result"] for name, grade in grades.items()}, {
            "bcast-assumed-shape.f90": "passed", "bcast-globals.c": "passed",
            "bcast-fixed-form.f": "passed", "bcast-in-a-program.f90": "passed",
            "bcast-script.py": "passed", "bcast-raises.py": "failed", "bcast-throws.cpp": "failed"})
        self.assertRegex(grades["bcast-raises.py"]["summary"], "IndexError.*raises.py:2")
        self.assertIn("exception: vector", grades["bcast-throws.cpp"]["summary"])
        self.assertIn("MPI_COMM_WORLD", "".join(grades["bcast-script.py"]["remarks"]))

    def test_python_gets_strings_and_in_place(self):
        self.assertTrue(self.json(f"check reduce {SMALL}", CODE / "reduce-buffers.py")["passed"])
        swapped = (CODE / "reduce-buffers.py").read_text().replace("reversed(", "list(")
        self.write({"a.py": swapped})
        self.assertIn("concat", self.json(f"check reduce {SMALL} a.py", status=1)["summary"])

    def test_the_proposed_statement_passes(self):
        for path in sorted(CODE.glob("own-*")):
            with self.subTest(path.name):
                words = f"check {path.name.split('-')[1]} -n 1-3"
                options = shlex.split(self.json(words, path, status=2)["error"].splitlines()[-1])
                self.assertTrue(self.json(words, path, *options)["passed"])

    def test_starters_compile_and_fail_for_doing_nothing(self):
        names = ["a.c", "a.cpp", "a.f90", "a.py"]
        self.mpiviz("check gatherv --starter", *names)
        grades = self.json("check gatherv -n 1 --count 1 --type int", *names, status=1)
        self.assertEqual([grade["failures"][0]["kind"] for grade in grades], ["wrong-result"] * 4)
        self.assert_refused(self.mpiviz("check bcast --starter a.c", status=2), "there already")

    def test_files_as_they_are_saved(self):
        source = BINOMIAL.replace("int my_b", "static int My_B").replace("my_bcast", "My_Bcast")
        (self.folder / "-my file.c").write_text(f"\ufeff{source}#define count 1\n", newline="\r\n")
        self.assertEqual(self.json("check MPI_Bcast -n 2", "./-my file.c")["function"], "My_Bcast")

    def test_options_for_the_compiler(self):
        """C23 has taken the word bool, and GCC 16 refuses a function that was not declared."""
        self.write({"a.c": f"{BINOMIAL}typedef int bool;\nint old(void) {{ return getpid(); }}\n",
                    "my mpicc": '#!/bin/sh\nexec mpicc -std=c2x "$@"\n'})
        (self.folder / "my mpicc").chmod(0o755)
        refusal = self.mpiviz("check bcast a.c", env={"MPICC": "./my mpicc"}, status=2)
        self.assertIn("a.c does not compile", refusal.stderr)
        old = {"MPICC": "mpicc -std=gnu17 -Wno-implicit-function-declaration"}
        self.assertTrue(self.json("check bcast a.c -n 2", env=old)["passed"])
        self.assert_refused(self.mpiviz("check bcast a.c", env={"MPICC": "'"}, status=2), "MPICC")

    def test_refusals(self):
        for source, words, part in [
                ("int my_bcast(void) { return nothing; }", "", "a.c:1:29: error"),
                ("int my_bcast(int x) { return x; }", "", "--call-as 'result[0] = my_bcast("),
                ("int other;", "", "--function"),
                ("int other;", "--function x;y", "no name of a function"),
                ("int other;", "-n 1-65", "from 1 to 64")]:
            self.write({"a.c": source})
            self.assertIn(part, self.mpiviz(f"check broadcast a.c {words}", status=2).stderr)
        self.assert_refused(self.mpiviz("check shift a.c", status=2), "choose one of bcast")
        self.assert_refused(self.mpiviz("check bcast b.c", status=2), "Cannot read b.c")

    def test_files_that_cannot_be_read(self):
        (self.folder / "a.c").write_text(BINOMIAL, encoding="utf-16")
        self.write({"b.c": BINOMIAL.replace("comm)", "comm", 1), "c.java": ""})
        for name, cause in ("a.c", "UTF-16"), ("b.c", "does not compile"), ("c.java", ".f90"):
            self.assertIn(cause, self.json("check bcast", name, status=2)["error"])


class Class(Grading):
    def test_exports_limits_and_points(self):
        self.write({
            "hw.ini": "[Assignment]\ncollective=bcast\nranks=1-5\ncount=1,4p\ntype=int\ntimeout=3\n"
                      "[Limits]\nsteps=log2(p)\n[Points]\ncorrect=6\nsteps=1.5\n",
            "hw/Ana Nu\u0301n\u0303ez_71_assignsubmission_file_/src/tree.c":
                '#include "helper.h"\n' + BINOMIAL.replace("MPI_Comm_rank", "find_rank"),
            "hw/Ana Nu\u0301n\u0303ez_71_assignsubmission_file_/helper.h":
                "#include <mpi.h>\nint find_rank(MPI_Comm, int *);\n",
            "hw/Ana Nu\u0301n\u0303ez_71_assignsubmission_file_/main.c":
                '#include "helper.h"\nint main(void) {}\n'
                "int find_rank(MPI_Comm c, int *r) { return MPI_Comm_rank(c, r); }\n",
            "hw/lee_LATE_123_4567_bcast-1.c": '#include "all.h"\n',
            "hw/lee_LATE_123_4568_all.h": LINEAR,
            "hw/=1+1.c": WRONG,
            "hw/hw-spinner/a.c": bcast("for (;;);"),
            "hw/broken.c": "int my_bcast(",
            "hw/zipped/code.zip": "",
            "hw/__MACOSX/._a.c": "",
        })
        grades = self.by_name("check hw --assignment hw.ini --csv marks.csv", status=1)
        self.assertEqual({name: (it["result"], it["points"]) for name, it in grades.items()}, {
            "Ana Núñez": ("passed", 7.5), "lee": ("failed", 6), "=1+1.c": ("failed", 0),
            "hw-spinner": ("failed", 0), "broken.c": ("not graded", None),
            "zipped": ("not graded", None)})
        self.assertIn("3 steps on 4 ranks", grades["lee"]["summary"])
        self.assertIn("unpack", grades["zipped"]["error"])
        self.assertIn("6 of 7.5", (self.folder / grades["lee"]["report"]).read_text())
        self.assertEqual(self.json("show", grades["=1+1.c"]["trace"])["ranks"], 3)
        with open(self.folder / "marks.csv", encoding="utf-8-sig") as file:
            rows = [(row["name"], row["id"], row["points"]) for row in csv.DictReader(file)]
        self.assertEqual(rows[:3], [("'=1+1.c", "", "0"), ("Ana Núñez", "71", "7.5"),
                                    ("broken.c", "", "")])

    def test_a_required_algorithm(self):
        self.write({"a.ini": "[Limits]\nalgorithm=linear\n", "a.c": LINEAR, "b.c": BINOMIAL})
        grades = self.json("check bcast a.c b.c -n 4,5 --type int --assignment a.ini", status=1)
        self.assertEqual([grade["criteria"]["algorithm"] for grade in grades], [True, False])

    def test_right_code_does_not_fail_for_its_algorithm(self):
        pickles = ("def my_bcast(buffer, root, comm):\n"
                   "    if comm.rank != root:\n"
                   "        buffer[:] = comm.recv(source=root)\n"
                   "    for rank in range(comm.size):\n"
                   "        if comm.rank == root != rank:\n"
                   "            comm.send(buffer, dest=rank)\n")
        self.write({"a.ini": "[Limits]\nalgorithm=binomial, linear\n",
                    "a.c": BINOMIAL, "b.py": pickles})
        grades = self.json("check bcast a.c b.py -n 4 --type int --assignment a.ini", status=1)
        self.assertEqual([grade["result"] for grade in grades], ["passed", "not graded"])
        self.assertIn("cannot be told", grades[1]["summary"])

    def test_an_interrupt_keeps_what_is_done(self):
        self.write({"hw/a.c": BINOMIAL, "hw/b.c": bcast("for (;;) pause();")})
        with subprocess.Popen(
                [MPIVIZ, *"check bcast hw -n 1 -j 1 --timeout 900 --csv a.csv --json".split()],
                cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as check:
            harness.wait_until((self.folder / "a.csv").exists, "the first result")
            check.terminate()
            grades = json.loads(check.communicate(timeout=100)[0])
        self.assertEqual((check.returncode, [grade["result"] for grade in grades]),
                         (2, ["passed", "unfinished"]))
        self.assertIn("passed", (self.folder / "bcast-reports" / "a.c.txt").read_text())
        harness.wait_until(lambda: not harness.processes_naming(self.folder), "the sandbox to end")

    def test_an_allocation_is_not_used(self):
        """Open MPI gives up on a host file that is not there, if it looks for it."""
        self.write({"a.c": BINOMIAL})
        env = {"OMPI_MCA_orte_default_hostfile": "missing", "JOB_ID": "1", "SGE_ROOT": ".",
               "ARC": "x", "PE_HOSTFILE": "missing", "SLURM_JOBID": "1"}
        for option in "", "--no-sandbox":
            self.assertTrue(self.json(f"check bcast a.c -n 2 {option}", env=env)["passed"])


class Sandbox(Grading):
    def reached(self, *options):
        """Each submission calls abort() if it gets at its target."""
        grades = self.by_name("check bcast hw -n 1 --count 1 --type int", *options, status=None,
                              env={"MY_TOKEN": "secret"})
        self.assertEqual(grades.pop("other.c")["result"], "passed")
        return {name: grade["result"] for name, grade in grades.items()}

    def test_nothing_outside_can_be_reached(self):
        with socket.create_server(("127.0.0.1", 0)) as server, \
                socket.socket(socket.AF_UNIX) as abstract:
            name = self.folder.name
            abstract.bind("\0" + name)
            abstract.listen()
            tries = {
                "reads": f'open("{self.folder}/secret.h", O_RDONLY) >= 0',
                "copies": f'open("{self.folder}/hw/other.c", O_RDONLY) >= 0',
                "edits": f'open("{self.folder}/hw/edits.c", O_WRONLY) >= 0',
                "variable": 'getenv("MY_TOKEN") != NULL',
                "signals": f"kill({os.getpid()}, 0) == 0",
                "connects": "connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&(struct sockaddr_in)"
                            f"{{AF_INET, htons({server.getsockname()[1]}), {{htonl(0x7f000001)}}}},"
                            "sizeof(struct sockaddr_in)) == 0",
                "local": "connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&(struct sockaddr_un)"
                         f'{{AF_UNIX, "\\0{name}"}}, {3 + len(name)}) == 0',
            }
            self.write({f"hw/{name}.c": bcast(f"if ({test}) abort();")
                        for name, test in tries.items()})
            self.write({"secret.h": "", "hw/other.c": bcast(f'creat("{self.folder}/new", 0600);'),
                        "hw/includes.c": f'#if __has_include("{self.folder}/secret.h")\n'
                                         "#define SEEN 1\n#else\n#define SEEN 0\n#endif\n"
                                         + bcast("if (SEEN) abort();")})
            names = [f"{name}.c" for name in [*tries, "includes"]]
            self.assertEqual(self.reached(), dict.fromkeys(names, "passed"))
            self.assertNotIn("new", self.files())
            self.assertEqual(self.reached("--no-sandbox"), dict.fromkeys(names, "failed"))
            self.assertIn("new", self.files())

    def test_links_and_headers_lead_to_no_other_submission(self):
        self.write({"hw/ana.c": '#include "ana.h"\n', "hw/ana.h": bcast(""),
                    "hw/bob.c": '#include "ana.h"\n' + bcast("").replace("my_", "other_"),
                    "hw/eve/notes.h": ""})
        (self.folder / "hw/eve/a.c").symlink_to("../ana.c")
        grades = self.json("check bcast hw -n 1", status=1)
        self.assertEqual([grade["result"] for grade in grades],
                         ["passed", "not graded", "not graded"])
        self.assertIn("ana.h: No such file", grades[1]["error"])

    def test_caps(self):
        self.write({
            "hw/memory.c": bcast("memset(malloc(400 << 20), 1, 400 << 20); pause();"),
            "hw/processes.c": bcast('for (int i = 0; i < 80; i++) if (vfork() == 0) '
                                    'execle("/bin/sleep", "sleep", "60", NULL, (char *[]){NULL});'
                                    "pause();"),
            "hw/talks.c": bcast('for (int i = 0; i < 100000; i++) fputs("0123456789", stderr);'),
        })
        result = self.mpiviz("check bcast hw -n 1 --count 1 --type int --memory 400 --timeout 100",
                             status=1)
        for row in "memory.c .*more than 400 MiB", "processes.c .* processes", "talks.c +passed":
            self.assertRegex(result.stdout, row)
        self.assertLess(len(result.stdout + result.stderr), 2000)

    def test_no_sandbox_means_no_run(self):
        self.write({"bin/bwrap": "#!/bin/sh\necho 'bwrap: No permissions' >&2; exit 1\n",
                    "a.c": bcast(f'creat("{self.folder}/ran", 0600);')})
        (self.folder / "bin/bwrap").chmod(0o755)
        for path, cause in ("bin", "No permissions"), ("none", "package bubblewrap"):
            result = self.mpiviz("check bcast a.c", env={"PATH": self.folder / path}, status=2)
            self.assert_refused(result, cause, "--no-sandbox")
        self.assertNotIn("ran", self.files())


class Dialog(Grading, WindowCase):
    def test_the_signature_comes_first_and_then_a_class(self):
        self.write({"hw/ana.c": BINOMIAL, "hw/bob.c": WRONG})
        self.start()
        actions = ui.find(self.app, role="frame").queryAction()
        actions.doAction([*map(actions.getName, range(actions.nActions))].index("win.check"))
        self.see(r"^int my_bcast\(void \*buffer")
        dialog = ui.find(self.app, "Check My Code", "frame")
        ui.find(dialog, "Ranks", "text").queryEditableText().setTextContents("3")
        ui.press(self.button("Choose a Class’s Folder…"))
        self.answer_file_dialog("Choose the Folder", self.folder / "hw")
        self.see("^Passed: 1. Failed: 1. Not graded: 0.$", timeout=300)
        self.see("-n 3")
        ui.press(self.button("Save as CSV…"))
        self.answer_file_dialog("Save the Table", self.folder / "a.csv")
        harness.wait_until((self.folder / "a.csv").exists, "the table")
        self.assertRegex((self.folder / "a.csv").read_text(), "bob.c.*,failed,")


class Manual(Grading):
    def test_the_walk_through(self):
        page = (TESTS.parent / "docs" / "grading.md").read_text()
        self.write({"bcast.ini": re.search(r"```ini\n(.*?)```", page, re.S)[1],
                    "submissions/ana.c": BINOMIAL})
        for line in re.findall(r"^\$ (mpiviz .*)", page, re.M):
            self.call(MPIVIZ, *shlex.split(line)[1:])
        self.assertIn("marks.csv", self.files())


harness.main()
