"""A wrong command line exits 2 and a program that cannot start exits 1, each with a message that names the cause."""

from harness import VmTest, class_bytes, classes, printing


class WrongCommandLine(VmTest):
    def test_each_is_named(self):
        for arguments, word in (
            ([], "run"),
            (["sail"], "sail"),
            (["run"], "no program"),
            (["run", "-jar"], "no program"),
            (["run", "-cp"], "-cp"),
            (["run", "--fast", "Main"], "--fast"),
            (["run", "-Xfast", "Main"], "-Xfast"),
            (["run", "--jit=sometimes", "Main"], "blocking"),
            (["run", "--jit=off", "--jit-force=*", "Main"], "--jit=off"),
            (["run", "--gc=none", "Main"], "semispace"),
            (["run", "--gc-stress=0", "Main"], "--gc-stress"),
            (["run", "--gc-stress=-1", "Main"], "--gc-stress"),
            (["run", "--trace=gc,ships", "Main"], "ships"),
            (["run", "--trace-filter=Main", "Main"], "--trace"),
            (["run", "--stats-file=", "Main"], "--stats-file"),
            (["run", "-Xmx12q", "Main"], "-Xmx12q"),
            (["run", "-Xmx512", "Main"], "512m"),
            (["run", "-Xms2g", "-Xmx1g", "Main"], "-Xms"),
            (["run", "-Xss1k", "Main"], "-Xss1k"),
            (["disasm"], "required"),
        ):
            with self.subTest(arguments):
                self.assert_refused(2, arguments, word)

    def test_help_and_version(self):
        self.assertRegex(self.vm("--version").stdout, r"^Ferry \d+\.\d+\.\d+\n$")
        self.assertIn("disasm", self.vm("--help").stdout)
        help_text = self.vm("run", "--help").stdout
        for option in ("-cp", "-jar", "-Xmx", "-ea", "--jit-force", "--gc-stress", "--trace-file", "--stats"):
            self.assertIn(option, help_text)


class CannotStart(VmTest):
    def test_a_missing_file(self):
        for program in (["-jar", "gone.jar"], ["Gone.java"], ["Gone.class"]):
            with self.subTest(program):
                self.assert_refused(1, ["run", *program], program[-1], "No such file")

    def test_a_missing_class(self):
        self.assert_refused(1, ["run", "app.Gone"], "app.Gone")

    def test_a_class_without_main(self):
        self.assert_refused(1, ["run", "-cp", classes(), "library.Words"], "library.Words", "main")

    def test_a_damaged_jar(self):
        self.jar("app.jar", ["Probe"], "Main-Class: Probe\n")
        self.write("app.jar", (self.folder / "app.jar").read_bytes()[:300])
        self.assert_refused(1, ["run", "-jar", "app.jar"], "app.jar", "cut short")

    def test_a_jar_without_a_main_class(self):
        self.jar("words.jar", ["library/Words"])
        self.assert_refused(1, ["run", "-jar", "words.jar"], "words.jar", "manifest")

    def test_a_damaged_class_file(self):
        whole = class_bytes("Probe")
        for damage, content, word in (
            ("empty", b"", "truncated"),
            ("truncated", whole[: len(whole) // 2], "truncated"),
            ("not a class", b"<html>Not found</html>", "not a class file"),
            ("bad constant", whole[:10] + b"\x63" + whole[11:], "constant"),
        ):
            self.write("Probe.class", content)
            for program in ("Probe.class", "Probe"):
                with self.subTest(damage=damage, program=program):
                    self.assertRegex(self.vm("run", program, status=1).stderr, f"(?s)(?=.*Probe).*(?i:{word})")

    def test_a_newer_class_version(self):
        whole = class_bytes("Probe")
        self.write("Probe.class", whole[:7] + bytes([65]) + whole[8:])
        for program in ("Probe.class", "Probe"):
            with self.subTest(program):
                self.assert_refused(1, ["run", program], "Probe", "--release 17")

    def test_a_class_file_in_the_wrong_place(self):
        self.write("Greeter.class", class_bytes("app/Greeter"))
        self.write("Renamed.class", class_bytes("Probe"))
        self.assert_refused(1, ["run", "Greeter.class"], "app/Greeter.class")
        self.assert_refused(1, ["run", "Renamed.class"], "Probe.class")

    def test_a_wrong_jdk(self):
        self.write("newer/release", 'JAVA_VERSION="21.0.2"\n')
        self.write("older/release", 'JAVA_VERSION="1.8.0_392"\n')
        self.jdk_without("hollow", "lib")
        for home, word in (
            ("newer", "21.0.2"),
            ("older", "1.8.0"),
            ("hollow", "lib/modules"),
            (".", "release"),
            ("gone", "not a directory"),
        ):
            with self.subTest(home):
                self.assert_refused(1, ["run", f"--jdk={home}", "Main"], word, "JDK 17")

    def test_a_source_without_javac(self):
        self.write("Main.java", printing("1"))
        self.assert_refused(1, ["run", "--jdk", self.jdk_without("jre", "bin"), "Main.java"], "javac", "full JDK")

    def test_a_compile_error_names_the_users_files(self):
        main = self.write("Main.java", printing("Other.text() + missing"))
        other = self.write("Other.java", "class Other {\n static String text() { return 1; } }")
        for _ in range(2):  # A failure is not cached.
            self.assert_refused(1, ["run", "Main.java"], f"{main}:1: error", f"{other}:2: error")

    def test_sources_in_other_encodings(self):
        self.write("Latin.java", printing('"é"', "Latin").encode("latin-1"))
        self.assert_refused(1, ["run", "Latin.java"], "not in UTF-8")
        self.write("Main.java", printing("new Marked()"))
        self.write("Marked.java", "\ufeffclass Marked {}")
        self.assert_refused(1, ["run", "Main.java"], "Marked.java", "byte order mark")

    def test_an_empty_source(self):
        self.write("Main.java", "// Nothing yet.\n")
        self.assert_refused(1, ["run", "Main.java"], "declares no class")

    def test_an_unwritable_report(self):
        for option in ("--stats-file", "--trace-file"):
            with self.subTest(option):
                arguments = ["run", f"{option}=gone/out.json", "-cp", classes(), "Probe", "echo"]
                self.assert_refused(1, arguments, "gone/out.json")
