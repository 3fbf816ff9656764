"""The catalogues in po/ cover today's source, and change nothing but the words."""

import re

import harness
from harness import TESTS, Case, needs

PO = TESTS.parent / "po"
LANGUAGES = re.findall(r"^\w+", (PO / "LINGUAS").read_text(), re.M)


@needs("xgettext", "msgcmp", "msgfmt", "localedef")
class Translations(Case):
    def speaking(self, language):
        """gettext ignores LANGUAGE in the C locale."""
        if not (self.folder / "en_US.UTF-8").exists():
            self.call("localedef", "-i", "en_US", "-f", "UTF-8", "./en_US.UTF-8")
        return {"LOCPATH": str(self.folder), "LC_ALL": "en_US.UTF-8", "LANGUAGE": language}

    def test_each_is_complete_and_marked(self):
        self.assertEqual(LANGUAGES, ["de", "es", "zh_CN"])
        self.call("xgettext", "--from-code=UTF-8", "-k_", "-kN_", "-D", PO.parent,
                  "-f", PO / "POTFILES", "-o", "now.pot")
        for language in LANGUAGES:
            with self.subTest(language):
                catalogue = PO / f"{language}.po"
                self.call("msgfmt", "--check", "-o", "a.mo", catalogue)
                self.call("msgcmp", catalogue, "now.pot")
                self.call("msgcmp", "--use-untranslated", "now.pot", catalogue)
                self.assertIn("Model-translated", catalogue.read_text()[:200])

    def test_plurals(self):
        for language, one, several in [("de", "1 Nachricht,", "3 Nachrichten,"),
                                       ("es", "1 mensaje,", "3 mensajes,"),
                                       ("zh_CN", "1 条消息", "3 条消息")]:
            for ranks, words in (2, one), (4, several):
                text = self.mpiviz(f"simulate bcast -n {ranks}", env=self.speaking(language)).stdout
                self.assertIn(words, " ".join(text.split()))

    def test_traces_and_json_are_the_same_in_every_language(self):
        words = "simulate allreduce -n 6 -o a.mpiviz"
        english = self.json(words), (self.folder / "a.mpiviz").read_bytes()
        for language in LANGUAGES:
            answer = self.json(words, env=self.speaking(language))
            self.assertEqual((answer, (self.folder / "a.mpiviz").read_bytes()), english)
        german = self.mpiviz("show a.mpiviz", env=self.speaking("de")).stdout
        self.assertIn("Die Formel ist exakt, wenn", german.replace("\n", " "))


harness.main()
