"""Web pages, lessons and the site, as a student meets them in a real browser."""

import functools
import http.server
import re
import shutil
import sys
import tempfile
import threading
from pathlib import Path
from urllib.parse import urldefrag

import harness
from harness import TESTS, TOOLS, Case, needs, wait_until

sys.path.append(str(TOOLS))
from browser import Browser  # noqa: E402

AXE = TESTS.parent / "build-axe" / "node_modules" / "axe-core" / "axe.min.js"
SMALL_PHONE, PHONE, LAPTOP = (320, 568), (390, 844), (1366, 657)
RING = "allreduce --algorithm ring -n 4"
AWKWARD = ["</script><b>x", "<img src=y>", "'&amp;\\", 'é中"<!--']
LESSON = """# A <i>lesson</i> & more
## Look </script><b>first
mpiviz broadcast -n 4 --algorithm linear --step 1 --question
Some <u>words</u>.

How many steps?
## Your turn
mpiviz reduce -n 4 --algorithm linear --values 3,1,4,2 --view memory --predict
- One
- Two
## Both
mpiviz allreduce -n 4 --beside ring --step 2
## Real
mpiviz recorded-deadlock --call 3 --step end --explain
"""


class Files(Case):
    def size(self, words):
        self.mpiviz(f"export {words} -o a.html")
        return (self.folder / "a.html").stat().st_size

    def test_a_page_grows_no_faster_than_its_messages(self):
        def ring(n, view):
            return self.size(f"allreduce --algorithm ring -n {n} --view {view}")

        for n, view in (32, "memory"), (32, "network"), (64, "network"):
            size = ring(n, view)
            self.assertLess(size / ring(n // 2, view), (n - 1) / (n // 2 - 1) * 2)
            self.assertLessEqual(size, 500_000 if n == 32 else 1_000_000)

    def test_a_refusal_says_what_would_fit(self):
        result = self.mpiviz("export allgather --algorithm ring -n 999 -o a.html", status=2)
        self.assert_refused(result, "997002 messages", "--step")
        self.assertEqual(self.files(), [])
        fitting = re.search(r"-n \d+", result.stderr)[0]
        self.assertLess(self.size(f"allgather --algorithm ring {fitting}"), 3_000_000)
        self.assertLess(self.size("allgather --algorithm ring -n 999 --step 5"), 500_000)

    @needs("pdftotext")
    def test_a_lesson_as_slides(self):
        (self.folder / "a.lesson").write_text(LESSON)
        self.mpiviz("export a.lesson -o a.pdf")
        title, question, *rest = self.call("pdftotext", "a.pdf", "-").stdout.split("\f")
        self.assertIn("A <i>lesson</i> & more", title)
        self.assertIn("How many steps?", question)
        self.assertNotRegex(question, "Linear|of 3")
        self.assertIn("Who sends to whom in step 1?", rest[0])
        self.assertIn("Real", rest[-2])

    def test_mistakes(self):
        (self.folder / "late.lesson").write_text("mpiviz scan\n## B\nmpiviz scan --step 99\n")
        for words, cause in [("1-log-steps -o a.png", ".html or .pdf"),
                             ("1-log-steps --view cube -o a.html", "--view"),
                             ("late.lesson -o a.html", "Page 2"),
                             ("late.lesson -o a.pdf", "Page 2"),
                             ("catalogue -n 4 -o site", "--ranks"),
                             ("catalogue -o a.html", "folder"),
                             ("catalogue -o late.lesson", "is a file")]:
            with self.subTest(words):
                self.assert_refused(self.mpiviz(f"export {words}", status=2), cause)
        self.assertEqual(self.files(), ["late.lesson"])


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@needs("chromium", heavy=True)
class InABrowser(Case):
    @classmethod
    def setUpClass(cls):
        profile = tempfile.mkdtemp(prefix="mpiviz-test-")
        cls.addClassCleanup(shutil.rmtree, profile, ignore_errors=True)
        cls.browser = Browser(profile)
        cls.addClassCleanup(cls.browser.close)

    def setUp(self):
        super().setUp()
        self.browser.new_tab()
        self.browser.set_screen(*LAPTOP)
        self.js = self.browser.evaluate

    def tearDown(self):
        self.assertEqual(self.browser.complaints(), [])

    def export(self, words, *more, name="a.html"):
        self.mpiviz(f"export -o {name} {words}", *more)
        return (self.folder / name).as_uri()

    def serve(self):
        handler = functools.partial(QuietHandler, directory=self.folder)
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}"

    def wait_for(self, expression):
        def probe():
            try:
                return self.js(expression)
            except RuntimeError:  # The page is still on its way.
                return False
        wait_until(probe, expression)

    def open(self, url):
        self.browser.open(url)
        self.wait_for("!!document.querySelector('#pictures svg')")

    def text(self, selector):
        return self.js(f"document.querySelector(`{selector}`).innerText")

    def wait_for_text(self, selector, text):
        self.wait_for(f"document.querySelector(`{selector}`).innerText.includes(`{text}`)")

    def click(self, selector, text=None):
        self.browser.click(f"[...document.querySelectorAll(`{selector}`)].find(e => "
                           + ("true)" if text is None else f"e.innerText.trim() == `{text}`)"))

    def box(self, selector):
        return self.js(f"document.querySelector(`{selector}`).getBoundingClientRect().toJSON()")

    def loaded(self):
        return {Path(urldefrag(url).url).name for url in self.browser.requests()} - {"data:,"}

    def step(self):
        return self.js("document.getElementById('slider').valueAsNumber")

    def assert_accessible(self):
        self.js(AXE.read_text() + "; 0")
        self.assertEqual(self.js("""axe.run({resultTypes: ["violations"], preload: false})
            .then(r => r.violations.map(v => [v.id, v.nodes.map(node => node.html)]))"""), [])

    def assert_readable(self):
        self.assertLessEqual(self.js("document.documentElement.scrollWidth"), self.js("innerWidth"))
        sizes = self.js("""[...document.querySelectorAll("#pictures text")]
            .map(text => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a)""")
        self.assertGreaterEqual(min(sizes), 11.99)

    def test_every_screen(self):
        for words in RING, "scatter --view cube", "scan --view memory", "gather --view timeline":
            url = self.export(words)
            for width, height in SMALL_PHONE, PHONE, LAPTOP:
                with self.subTest(words=words, width=width):
                    self.browser.set_screen(width, height)
                    self.open(url + "#step=2")
                    self.assert_readable()
                    picture, caption, controls = map(
                        self.box, ["#pictures svg", "#caption", "#controls"])
                    self.assertGreater(picture["height"], height / 2)
                    self.assertLessEqual(controls["bottom"], height + 1)
                    if height > 600:
                        self.assertLess(caption["bottom"], controls["top"])

    def test_accessible_in_both_styles(self):
        url = self.export(RING)
        inks = []
        for screen, dark in (PHONE, False), (LAPTOP, True):
            self.browser.set_screen(*screen, dark)
            self.open(url + "#step=2")
            self.js("document.querySelectorAll('details').forEach(d => d.open = true)")
            self.wait_for_text("#holdings", "Rank 3")
            self.click("#holdings .value")
            self.assert_accessible()
            inks.append(self.js("getComputedStyle(document.querySelector('#pictures text')).fill"))
        self.assertEqual(inks, ["rgb(29, 35, 43)", "rgb(240, 242, 245)"])
        self.assertLess(self.text("[aria-live]").count("."), 3)
        self.assertEqual(self.loaded(), {"a.html"})

    def test_keys_and_focus(self):
        self.open(self.export(RING))
        for key, modifier, step in [("ArrowRight", None, 1), (" ", None, 2), ("PageDown", None, 3),
                                    ("ArrowLeft", "Meta", 3), ("ArrowLeft", None, 2),
                                    ("End", None, 7), ("Home", None, 0), ("ArrowLeft", None, 0)]:
            self.browser.press(key, modifier)
            self.assertEqual(self.step(), step, key)
        for _ in range(4):
            self.browser.press("Tab")
        for _ in range(9):
            self.browser.press("Enter")
        self.assertEqual((self.js("document.activeElement.innerText"), self.step()), ("Step", 7))
        self.click("button", "Reset")
        self.assertEqual(self.step(), 0)

    def test_a_picture_is_the_same_however_it_is_reached(self):
        """A page of one step stores no differences."""
        words = "allreduce --algorithm rabenseifner -n 6 --view memory"
        markup = """document.querySelector("#pictures svg").innerHTML
            .replace(/ data-name="v\\d+"/g, "")"""
        self.open(self.export(f"{words} --step 4", name="one.html"))
        alone = self.js(markup)
        self.open(self.export(words) + "#step=5")
        self.assertNotEqual(self.js(markup), alone)
        self.browser.press("ArrowLeft")
        self.assertEqual(self.js(markup), alone)

    def test_links_and_the_back_button(self):
        self.export(RING)
        (self.folder / "other.html").write_text("<link rel=icon href=data:,><p>Elsewhere")
        self.open(self.serve() + "/a.html#step=5")
        self.assertIn("Allgather, step 2 of 3", self.text("#caption"))
        self.browser.press("ArrowLeft")
        self.js("location.href = 'other.html'")
        self.wait_for_text("p", "Elsewhere")
        self.js("history.back()")
        self.wait_for_text("#caption", "Allgather, step 1 of 3")
        self.assertEqual((self.step(), self.js("location.hash")), (4, "#step=4"))
        self.js("location.hash = 'step=99'")
        self.wait_for("document.getElementById('slider').value == 7")

    def test_in_a_frame_on_a_dark_page(self):
        self.export(RING)
        (self.folder / "course.html").write_text(
            "<link rel=icon href=data:,><body style='background: #111'>"
            "<iframe src='a.html#step=1' width=700 height=600></iframe>")
        self.browser.open(self.serve() + "/course.html")
        self.wait_for("!!frames[0].document.querySelector('#pictures svg')")
        self.browser.click("document.querySelector('iframe')")
        self.browser.press("ArrowRight")
        shown = self.js("""(inner => [inner.querySelector("#caption h2").innerText,
            getComputedStyle(inner.documentElement).backgroundColor,
            getComputedStyle(inner.querySelector("#caption p")).color])(frames[0].document)""")
        self.assertEqual(shown,
                         ["Reduce-scatter, step 2 of 3", "rgb(255, 255, 255)", "rgb(29, 35, 43)"])

    def test_a_tap_tells_where_a_value_came_from(self):
        self.open(self.export("reduce -n 4 --values 3,1,4,2 --view memory") + "#step=2")
        self.assertTrue(self.js("find('Vector') && getSelection().toString() == 'Vector'"))
        self.browser.click("[...document.querySelectorAll('text')].find(t => t.innerHTML == '10')")
        self.assertIn("10 = ((3+1)+(4+2))", self.text("#detail"))
        self.browser.press("Escape")
        self.assertTrue(self.js("document.getElementById('detail').hidden"))
        self.click("[data-name=r2]")
        self.assertRegex(self.text("#detail"), r"(?s)Rank 2 .*\b6\b")

    def test_pieces_move_unless_the_reader_objects(self):
        url = self.export("broadcast -n 2 --view memory")
        step = """document.getElementById("forward").click();
            [...document.querySelectorAll(".flying")].filter(cell => cell.textContent).map(cell =>
              [0, 0.999].map(part => {
                const [flight] = cell.getAnimations();
                flight.currentTime = part * flight.effect.getTiming().duration;
                return Math.round(cell.querySelector("text").getBoundingClientRect().top);
              }))"""
        self.open(url)
        self.assertEqual(self.js(step), [])
        rows = self.js("""[...document.querySelectorAll("[data-name^=v] text")]
            .map(text => Math.round(text.getBoundingClientRect().top))""")
        self.browser.set_screen(*LAPTOP, motion=True)
        self.open(url)
        self.assertEqual(self.js(step), [rows])
        self.wait_for("!document.querySelector('.flying')")

    def test_the_legend_explains_what_is_drawn(self):
        self.open(self.export("broadcast --view cube") + "#step=1")
        self.assertRegex(self.text("#legend"), "(?s)in binary.*subtree")
        self.assertNotRegex(self.text("#legend"), "Remote|Blocked")

    def test_printing_gives_every_step(self):
        self.open(self.export(RING))
        pdf = self.browser.send("Page.printToPDF")["data"]
        (self.folder / "a.base64").write_text(pdf)
        text = self.call("sh", "-c", "base64 -d a.base64 | pdftotext - -").stdout
        self.assertEqual(re.findall(r"step (\d) of 3", text), list("123123"))

    def test_values_stay_text(self):
        self.open(self.export("gather -n 4 --type string --view memory --values", ",".join(AWKWARD))
                  + "#step=2")
        self.js("document.querySelectorAll('details').forEach(d => d.open = true)")
        self.wait_for_text("#holdings", "Rank 3")
        self.click("[data-name^=v]")
        self.assertIn(AWKWARD[0], self.text("#detail"))
        for value in AWKWARD:
            self.assertIn(value, self.text("#holdings"))
            self.assertIn(value, self.js("document.getElementById('pictures').textContent"))
        self.assertEqual(self.js("document.querySelectorAll('b, img, image').length"), 0)

    def test_a_lesson(self):
        (self.folder / "a.lesson").write_text(LESSON)
        self.browser.set_screen(*PHONE)
        self.open(self.export("a.lesson"))
        self.assertEqual((self.text("h1"), self.text("h2")),
                         ("A <i>lesson</i> & more", "Look </script><b>first"))
        self.assertEqual(self.js("document.querySelectorAll('b, i, u').length"), 0)
        self.browser.press("End")
        self.assertEqual(self.step(), 1)
        self.assertNotRegex(self.text("main"), "Linear|of 3")

        self.click("button", "Next Page")
        self.wait_for_text("#question", "Who sends to whom in step 1?")
        (first,) = [m for m in self.json("simulate reduce -n 4 --algorithm linear")["messages"]
                    if m["step"] == 1]
        self.click("#choices button", f"{first['to']}→{first['from']}")
        self.assertIn("It goes the other way", self.text("#verdict"))
        self.click("#choices button", f"{first['from']}→{first['to']}")
        self.assertIn("all correct", self.text("#verdict"))
        self.assert_accessible()
        self.click("#go-on")
        self.click("#choices button", str([3, 1, 4, 2][first["from"]]))
        self.assertRegex(self.text("#verdict"), "^Right")

        self.click("button", "Next Page")
        self.wait_for("document.querySelectorAll('#pictures figure').length == 2")
        self.assert_readable()
        self.js("history.back()")
        self.wait_for_text("#texts", "Your turn")
        self.js("location.hash = 'page=4'")
        self.wait_for_text("#explanation", "Deadlock")

    def test_the_site(self):
        site = self.folder / "site"
        site.mkdir()
        (site / "mine.txt").write_text("Mine")
        self.mpiviz("export catalogue -o site")
        self.assertEqual((site / "mine.txt").read_text(), "Mine")
        self.assert_links_reach_everything(site)

        self.browser.set_screen(*SMALL_PHONE)
        self.browser.open((site / "index.html").as_uri())
        self.assert_accessible()
        self.click("a", "Allreduce")
        self.wait_for("document.getElementById('pictures').textContent.includes('Rabenseifner')")
        self.assert_readable()
        self.assert_accessible()
        self.click("article a", "Ring")
        (ring,) = [entry for entry in self.json("list")
                   if (entry["collective"], entry["name"]) == ("allreduce", "ring")]
        self.wait_for_text("#code", ring["pseudocode"].splitlines()[-1].strip())
        self.assertIn(ring["good_for"], self.text("article"))
        self.assertRegex(self.text("article"), r"(?s)When it wins.*\(p − 1\).* = 66")
        for menu, entry, title in (4, "6", "on 6 ranks"), (3, "Memory", "on 6 ranks"):
            self.browser.press("ArrowRight")
            self.js("window.isOld = true")
            self.click(f"nav details:nth-of-type({menu}) summary")
            self.click("nav details[open] a", entry)
            self.wait_for("!window.isOld && !!document.querySelector('#pictures svg')")
            self.assertIn(title, self.text("h1"))
        self.assertEqual(self.step(), 1)
        self.assert_readable()
        self.assert_accessible()
        self.assertEqual(len(self.loaded() - {"mpiviz.css", "mpiviz.js"}), 5, self.loaded())

        (site / "index.html").write_text("Edited")
        self.assert_refused(self.mpiviz("export catalogue -o site", status=2), "index.html")
        self.assertEqual((site / "index.html").read_text(), "Edited")

    def assert_links_reach_everything(self, site):
        reached, waiting = set(), {"index.html"}
        while waiting:
            reached |= waiting
            waiting = {link for name in waiting if name.endswith(".html") for link in re.findall(
                r"(?:href|src)='([^':]*)'", (site / name).read_text())} - reached
        self.assertEqual(reached, {path.name for path in site.glob("[!.]*")} - {"mine.txt"})
        for entry in self.json("list"):
            start = f"{entry['collective']}_{entry['name']}_"
            self.assertTrue(any(name.startswith(start) for name in reached), start)
        self.assertEqual(sum(name.startswith("lesson_") for name in reached),
                         len(list((TESTS.parent / "data" / "lessons").glob("*.lesson"))))


harness.main()
