"""Pictures, slides, tables and worksheets, read back by the programs that users give them to."""

import csv
import re
import sys
import xml.etree.ElementTree as ElementTree

import harness
from harness import TOOLS, Case, needs, wait_until

sys.path.append(str(TOOLS))
from browser import Browser  # noqa: E402

VIEWS = "tree network hosts cube memory timeline real-time matrix".split()
AWKWARD = ["</script><b>", "\\end{x}%&#_^~$", "=1+1", 'é中"']
STRINGS = ["gather", "-n", "4", "--type", "string", "--values", ",".join(AWKWARD)]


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
        self.assertRegex(pages[7], "hypercube · Simulated · 33 +linear · Simulated · 77")
        self.assertIn("Rank 0 sends 42 to rank 7.", pages[7])

    @needs("pdftotext")
    def test_a_page_for_each_step(self):
        self.mpiviz("export reduce -n 4 -o a.pdf")
        pages = self.pages("a.pdf")
        self.assertEqual(len(pages), 4)
        for page, part in zip(pages, ["Each rank has a value", "Rank 3 sends 4 to rank 2.",
                                      "computes 3 + 7 = 10", "Every rank has finished"]):
            self.assertIn(part, page)
            self.assertIn("Simulated", page)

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

    @needs("chromium", heavy=True)
    def test_html_steps_in_a_browser(self):
        self.mpiviz("export", *STRINGS, "-o", "a.html")
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open(self.folder / "a.html")
        wait_until(lambda: browser.evaluate("document.readyState == 'complete' && document.title"),
                   "the page")

        def caption():
            return browser.evaluate("document.querySelector('main').innerText")
        self.assertIn("the root ends with all", caption())
        browser.press("ArrowRight")
        self.assertIn(f"Rank 1 sends {AWKWARD[1]} to rank 0", caption())
        browser.evaluate("document.querySelectorAll('button')[1].click()")
        self.assertRegex(caption(), r"^Rank 2 sends =1\+1")
        browser.press("End")
        self.assertIn("Every rank has finished", caption())
        browser.press("ArrowLeft")
        self.assertRegex(caption(), "^Rank 2 sends")
        self.assertTrue(browser.evaluate("[...document.images].every(i => i.naturalWidth > 0)"))
        self.assertEqual([url[-6:] for url in browser.requests() if url[:5] != "data:"], ["a.html"])

    def test_markup_stays_text(self):
        self.mpiviz("export", *STRINGS, "--root", 1, "-o", "a.html")
        page = (self.folder / "a.html").read_text()
        self.assertIn("&lt;/script&gt;&lt;b&gt;", page)
        self.assertNotIn("<b>", page)

    @needs("localedef")
    def test_decimal_commas_change_nothing(self):
        self.call("localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8")
        german = {"LOCPATH": str(self.folder), "LANG": "C.UTF-8", "LC_NUMERIC": "de_DE.UTF-8",
                  "LC_ALL": ""}
        for kind in "svg", "tex", "csv":
            words = "export reduce -n 2 --type double --values 1.5,0.25 --tw 0.5 -o"
            self.mpiviz(f"{words} a.{kind}")
            self.mpiviz(f"{words} b.{kind}", env=german)
            self.assertEqual(*((self.folder / f"{name}.{kind}").read_text() for name in "ab"))

    @needs("pdftotext")
    def test_a_worksheet_and_its_key(self):
        def values(name):
            return re.findall(r"^\s*[0-3] +(\d+)\b", self.pages(name)[0].split("Rank ")[-1], re.M)
        for name, seed in ("a", 7), ("b", 7), ("c", 8):
            self.mpiviz(f"export reduce -n 4 --worksheet --seed {seed} -o {name}.pdf")
        self.assertEqual(len(set(values("a.pdf"))), 4)
        self.assertEqual(values("a.pdf"), values("b.pdf"))
        self.assertNotEqual(values("a.pdf"), values("c.pdf"))
        last = values("a.pdf")[3]
        self.assertIn(f"{last} → 2", self.pages("a-key.pdf")[0])
        self.assertRegex(self.pages("a-key.pdf")[0], rf"\b{sum(map(int, values('a.pdf')))}\b")
        self.assertNotIn("→ 0", self.pages("a.pdf")[0])

    def test_a_worksheet_gives_what_it_takes_to_solve_it(self):
        for words, given in [("shift -n 6 --shift 2", "Shift: 2"),
                             ("scatter -n 3 --counts 2,0,1", "Counts: 2,0,1"),
                             ("bcast -n 6 --root 4", "count up from rank 4"),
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


class Tables(Case):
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


harness.main()
