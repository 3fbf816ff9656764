"""list, simulate, show and export, as a user calls them."""

import ctypes.util
import os
import resource
import signal
import struct

import harness
from harness import Case, needs


class Output(Case):
    def test_json_of_a_simulation(self):
        expected = {
            "collective": "reduce", "algorithm": "hypercube", "ranks": 2, "root": 0,
            "source": "simulated", "complete": True, "steps": 1, "message_count": 1, "bytes": 8,
            "time": 11, "result": [[3], None], "hosts": None, "switches": None,
            "messages": [{"step": 1, "from": 1, "to": 0, "bytes": 8, "sent": 0, "received": 11}],
        }
        trace = self.json("simulate reduce -n 2")
        self.assertEqual({key: trace[key] for key in expected}, expected)

    def test_list(self):
        entries = {(e["collective"], e["name"]): e["open_mpi"] for e in self.json("list")}
        for collective in "broadcast", "scatter", "gather", "reduce":
            self.assertIsNone(entries[collective, "hypercube"])
        self.assertEqual(entries["allreduce", "hypercube"], "recursive_doubling")
        for part in "(ts + tw·m)·log p", "mpiviz 1-log-steps", "mpiviz recorded-deadlock":
            self.assertIn(part, self.mpiviz("list").stdout)

    def test_text_tells_steps_and_result(self):
        text = self.mpiviz("simulate reduce -n 4 --root 2 --op concat --values a,b,c,d").stdout
        self.assertRegex(text, r"Step 2\n.* dimension 1.*\n.*\n +0 → 2 .* then ab · cd = abcd\n")
        self.assertIn("rank 2: abcd", text)
        self.assertIn("Simulated", text)

    def test_combines_are_told_in_their_order(self):
        text = self.mpiviz("simulate reduce --algorithm binary -n 7").stdout
        self.assertLess(text.index("2 + 6 = 8"), text.index("8 + 4 = 12"))

    def test_show_repeats_what_simulate_printed(self):
        for form in "", "--json", "--summary", "--json --summary":
            printed = self.mpiviz(f"simulate scatter -n 6 --root 4 --th 2.5 -o s.mpiviz {form}")
            self.assertEqual(self.mpiviz(f"show s.mpiviz {form}").stdout, printed.stdout)

    def test_cost_model(self):
        self.assertEqual(self.json("simulate bcast --count 4 --ts 2 --tw 0.5 --th 3")["time"], 21)

    def test_summary_does_not_grow(self):
        trace = self.json("simulate allreduce -n 65536 --summary")
        self.assertEqual(trace["message_count"], 16 * 65536)
        self.assertFalse({"messages", "result", "hosts"} & set(trace))

    def test_strings_stay_text(self):
        values = ['"q"', "\\n", "<é>", "%s"]
        trace = self.json(
            "simulate gather -n 4 --type string", "--values", ",".join(values), env={"LC_ALL": "C"})
        self.assertEqual(trace["result"][0], values)

    def test_overflow_of_doubles_is_valid_json(self):
        trace = self.json("simulate reduce -n 2 --type double --values 1e308,1e308")
        self.assertEqual(trace["result"][0], ["inf"])

    @needs("localedef")
    def test_decimal_commas_change_nothing(self):
        self.call("localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8")
        german = {"LOCPATH": str(self.folder), "LC_ALL": "de_DE.UTF-8"}
        self.assertEqual(self.call("locale", "decimal_point", env=german).stdout, ",\n")
        words = "simulate reduce -n 2 --type double --values 1.5,0.25 --tw 0.5"
        self.assertEqual(self.json(words, env=german), self.json(words))


class Format(Case):
    """A reader that is written from docs/trace-format.md."""

    def checksum(self, data):
        state = 0
        whole = len(data) // 8 * 8
        words = struct.unpack(f"<{whole // 8}Q", data[:whole])
        for word in *words, int.from_bytes(data[whole:], "little"), len(data):
            product = (state ^ word) * 0x9E3779B97F4A7C15 % 2**64
            state = (product << 29 | product >> 35) % 2**64
        return state

    def chunks(self, data):
        zstd = ctypes.CDLL(ctypes.util.find_library("zstd"))
        at = 12
        while at < len(data):
            tag, n, first, _, _, plain_size, packed_size, body_sum, header_sum = struct.unpack_from(
                "<4sIQ4I2Q", data, at)
            body = data[at + 48:at + 48 + max(packed_size, n // 8, plain_size // 1024)]
            self.assertEqual(self.checksum(data[at:at + 40]), header_sum)
            self.assertEqual(self.checksum(body), body_sum)
            plain = ctypes.create_string_buffer(plain_size)
            zstd.ZSTD_decompress(plain, ctypes.c_size_t(plain_size), body,
                                 ctypes.c_size_t(packed_size))
            yield at, tag, n, first, plain.raw
            at += 48 + len(body)

    def records(self, plain, n):
        """Each field is a pair: its form, and its number."""
        columns, forms, at = [], [], 0
        while at < len(plain):
            form, base, width, start = struct.unpack_from("<3BQ", plain, at)
            at += 11 + n * (form == 2)
            numbers = [start, start]
            for i in range(n):
                folded = int.from_bytes(plain[at + i:at + width * n:n], "little")
                origin = columns[-1][i] if base == 3 else numbers[-base]
                numbers.append((origin + (folded >> 1 ^ -(folded & 1))) % 2**64)
            columns.append(numbers[2:])
            forms.append(form)
            at += width * n
        return [list(zip(forms, row)) for row in zip(*columns)]

    def time(self, field):
        form, number = field
        return number if form else struct.unpack("<d", struct.pack("<Q", number))[0]

    def test_a_reader_written_from_the_specification(self):
        trace = self.json("simulate gather -n 50 --tw 0.5 -o g.mpiviz")
        data = (self.folder / "g.mpiviz").read_bytes()
        self.assertEqual(data[:12], b"\x89MPIVIZ\n\3\0\0\0")
        *chunks, index, end = self.chunks(data)
        self.assertEqual((index[1], end[1], end[3]), (b"INDX", b"END.", index[0]))
        self.assertEqual([(entry[3][1], entry[1][1]) for entry in self.records(index[4], index[2])],
                         [(at, n) for at, _, n, _, _ in chunks])

        def table(name):
            return [record for _, tag, n, _, plain in chunks if tag == name
                    for record in self.records(plain, n)]

        counts = [record[2][1] for record in table(b"RNGE")]
        messages = [
            {"step": m[0][1], "from": m[3][1], "to": m[4][1], "bytes": 8 * counts[m[5][1]],
             "sent": self.time(m[8]), "received": self.time(m[10])} for m in table(b"MESG")]
        self.assertEqual(messages, trace["messages"])
        self.assertIn(b"\0collective\0gather\0", chunks[0][4])

    def test_a_file_that_is_cut_short_opens(self):
        whole = self.json("simulate allgather -n 30 --algorithm ring -o a.mpiviz")["messages"]
        data = (self.folder / "a.mpiviz").read_bytes()
        (self.folder / "a.mpiviz").write_bytes(data[:len(data) * 2 // 3])
        cut = self.json("show a.mpiviz")
        self.assertFalse(cut["complete"])
        self.assertIn(len(cut["messages"]), range(30, len(whole)))
        self.assertEqual(cut["messages"], whole[:len(cut["messages"])])
        self.assert_refused(self.mpiviz("show a.mpiviz --rank 0", status=2), "is cut short")


class BadInput(Case):
    def test_one_sentence_and_status_2(self):
        (self.folder / "notes.txt").write_text("Not a trace, but long enough to have a header.")
        (self.folder / "capped").write_text("a slots=1\nb slots=1 max_slots=1\n")
        (self.folder / "empty").mkdir()
        for words, cause in [
            ("simulate", "COLLECTIVE is missing"),
            ("simulat bcast", "did you mean simulate?"),
            ("simulate scater", "did you mean scatter?"),
            ("simulate bcast 8", "“8” is not expected"),
            ("simulate bcast --colour", "--help"),
            ("simulate bcast --algoritm ring", "did you mean --algorithm?"),
            ("simulate bcast -hots a", "Unknown option --hots"),
            ("1-log-step", "did you mean 1-log-steps?"),
            ("simulate gather -n 2 --values 3, 1", "Put quotes around"),
            ("simulate bcast -o notes.txt", "is there already, and is no trace"),
            ("simulate bcast -o a.otf2", "mpiviz export a.mpiviz -o a.otf2"),
            ("run bcast --dry-run --hosts notes.txt", "give it with --hostfile"),
            ("run bcast --dry-run -n 4 --hostfile capped", "at most 3 ranks"),
            ("compare bcast --measure -n 4 --hostfile capped --launcher false", "at most 3 ranks"),
            ("record -o a.mpiviz mpirun --oversubscribe", "the job after --"),
            ("export scatter --step 1 -o a.mpiviz", "--step has no effect"),
            ("scatter --call abc", "--call"),
            ("compare bcast --repeat 5", "add --measure"),
            ("compare a b -n 3", "--ranks has no effect"),
            ("show a.lesson", "is a lesson"),
            ("explain 11-deadlock", "is a lesson"),
            ("show recorded-dedlock", "did you mean recorded-deadlock?"),
            ("simulate bcast --root 8", "from 0 to 7"),
            ("simulate bcast --ts -1", "ts cannot be “-1”"),
            ("simulate bcast --L 5 --ts 1", "The model loggp has no --ts"),
            ("simulate bcast -o -", "name of a file"),
            ("simulate allgather -n 6", "choose ring, which works here"),
            ("simulate allreduce --algorithm ring -n 65536", "8589803520 messages"),
            ("simulate allreduce --algorithm ring -n 65536", "It would fit on 4096 ranks"),
            ("simulate bcast --tw 0,5", "such as 2.5"),
            ("simulate allreduce -n 4194304", "92274688 messages"),
            ("simulate allreduce -n 64 --count 100000000", "the limits are"),
            ("simulate bcast -o nowhere/a.mpiviz", "No such file or directory"),
            ("simulate bcast -o /dev/full", "No space left on device"),
            ("show notes.txt", "not an MPIViz trace"),
            ("show absent.mpiviz", "No such file or directory"),
            ("show empty", "holds no rank files"),
            ("export notes.txt -o a.csv", "not an MPIViz trace"),
        ]:
            with self.subTest(words):
                self.assert_refused(self.mpiviz(words, status=2), cause)

    def test_a_full_disk_leaves_the_old_file(self):
        self.mpiviz("simulate bcast -o a.mpiviz")
        before = (self.folder / "a.mpiviz").read_bytes()
        result = self.mpiviz(
            "simulate allreduce -n 4096 --summary -o a.mpiviz", status=2,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)))
        self.assert_refused(result, "a.mpiviz", "free some space")
        self.assertEqual((self.folder / "a.mpiviz").read_bytes(), before)
        self.assertEqual(self.files(), ["a.mpiviz"])

    def test_ctrl_c_leaves_the_old_file(self):
        """The signal is sent while it is blocked, so it is there when the writing starts."""
        def interrupt():
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            os.kill(os.getpid(), signal.SIGINT)

        for name in "a.mpiviz", "a.otf2":
            self.mpiviz("export bcast -o", name)
            before = self.files()
            self.mpiviz("export gather -o", name, status=1, preexec_fn=interrupt)
            self.assertEqual(self.json("show", name)["collective"], "broadcast")
            self.assertEqual(self.files(), before)

    def test_lost_output_is_an_error(self):
        result = self.mpiviz("simulate bcast", status=2,
                             preexec_fn=lambda: os.dup2(os.open("/dev/full", os.O_WRONLY), 1))
        self.assertIn("No space left", result.stderr)

    @needs("mpiviz-window")
    def test_no_display(self):
        nowhere = {"DISPLAY": "", "WAYLAND_DISPLAY": "", "GDK_BACKEND": "x11"}
        self.assertIn("no display", self.mpiviz("", status=2, env=nowhere).stderr)


harness.main()
