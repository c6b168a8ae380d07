"""vm disasm finds a class wherever vm run would."""

import zipfile

from harness import VmTest, class_bytes, classes, printing


class Disassembly(VmTest):
    def test_a_class_file(self):
        listing = self.vm("disasm", classes() / "app/Greeter.class").stdout
        self.assertRegex(listing, r"invokestatic .*Words\.greeting")

    def test_a_class_on_the_class_path(self):
        self.jar("lib/app.jar", ["app/Greeter"])
        expected = self.vm("disasm", classes() / "app/Greeter.class").stdout
        self.assertEqual(self.vm("disasm", "-cp", classes(), "app.Greeter").stdout, expected)
        self.assertEqual(self.vm("disasm", "-cp", "gone:lib/*", "app/Greeter").stdout, expected)

    def test_a_jar_lists_every_class(self):
        self.jar("app.jar", ["app/Greeter", "library/Words"])
        listing = self.vm("disasm", "app.jar").stdout
        self.assertIn("println", listing)
        self.assertIn('"ahoy"', listing)

    def test_a_multi_release_jar_shows_what_java_17_would_run(self):
        words = class_bytes("library/Words")
        self.jar("app.jar", ["library/Words"], "Multi-Release: true\n")
        with zipfile.ZipFile(self.folder / "app.jar", "a") as archive:
            archive.writestr("META-INF/versions/11/library/Words.class", words.replace(b"ahoy", b"hiya"))
            archive.writestr("META-INF/versions/21/library/Words.class", words[:7] + bytes([65]) + words[8:])
        listing = self.vm("disasm", "app.jar").stdout
        self.assertEqual((listing.count('"ahoy"'), listing.count('"hiya"')), (1, 1))
        self.assertIn('"hiya"', self.vm("disasm", "-cp", "app.jar", "library.Words").stdout)

    def test_a_source(self):
        self.write("Main.java", printing("args.length * 3"))
        self.assertIn("imul", self.vm("disasm", "Main.java").stdout)

    def test_classes_of_the_jdk(self):
        self.assertIn("hashCode", self.vm("disasm", "java.lang.Object").stdout)
        self.assertIn("comparingByKey", self.vm("disasm", "java.util.Map.Entry").stdout)

    def test_a_missing_class(self):
        self.assert_refused(1, ["disasm", "app.Gone"], "app.Gone", "-cp")

    def test_a_truncated_class(self):
        self.write("Probe.class", class_bytes("Probe")[:100])
        self.assert_refused(1, ["disasm", "Probe.class"], "Probe.class", "truncated")

    def test_a_damaged_jar_entry(self):
        self.jar("app.jar", ["Probe"])
        content = bytearray((self.folder / "app.jar").read_bytes())
        content[len(content) // 2] ^= 0xFF
        self.write("app.jar", content)
        self.assert_refused(1, ["disasm", "app.jar"], "Probe.class in app.jar", "damaged")
