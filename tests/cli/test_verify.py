"""vm verify, and what a run says about a class that does not verify."""

import re
import subprocess
from pathlib import Path

from harness import JDK, VmTest, class_bytes, classes


def unsound_words():
    """library.Words, whose `areturn` after the `ldc` of its greeting has become an `athrow`."""
    damaged, count = re.subn(rb"(\x12.)\xb0", b"\\1\xbf", class_bytes("library/Words"), flags=re.DOTALL)
    assert count == 1
    return damaged


class Verify(VmTest):
    def test_jars_folders_and_files(self):
        self.jar("app.jar", ["app/Greeter", "library/Words"])
        result = self.vm("verify", "app.jar", classes() / "app", classes() / "library/Words.class")
        self.assertEqual(result.stdout, "4 verified, 0 failed, 0 unchecked\n")

    def test_a_fault_names_class_method_offset_and_reason(self):
        self.write("out/library/Words.class", unsound_words())
        self.write("out/Short.class", class_bytes("Probe")[:100])
        self.assertEqual(
            self.vm("verify", "out", status=1).stdout.splitlines(),
            [
                "FAILED out/Short.class: truncated class file",
                "FAILED out/library/Words.class: library.Words.greeting()Ljava/lang/String;: athrow at bci 2 needs "
                "java.lang.Throwable on the stack, but finds java.lang.String",
                "0 verified, 2 failed, 0 unchecked",
            ],
        )

    def test_a_missing_class_leaves_its_users_unchecked(self):
        source = "class A {} class B extends A {} class C { A widen(B b) { return b; } }"
        subprocess.run([JDK / "bin/javac", self.write("all/C.java", source)], check=True)
        report = self.vm("verify", "all/B.class", "all/C.class").stdout
        self.assertIn("B: needs its superclass A", report)
        self.assertIn("C.widen(LB;)LA;: areturn at bci 1 needs the class A", report)
        self.assertIn("0 verified, 0 failed, 2 unchecked", report)
        self.assertIn("2 verified", self.vm("verify", "-cp", "all", "all/B.class", "all/C.class").stdout)

    def test_wrong_operands(self):
        self.assert_refused(2, ["verify"], "nothing to verify")
        self.assert_refused(1, ["verify", "gone.jar"], "gone.jar")
        self.jar("empty.jar", [])
        self.assert_refused(1, ["verify", "empty.jar"], "no classes in empty.jar")

    def test_every_class_of_the_jdk(self):
        subprocess.run([JDK / "bin/jimage", "extract", "--dir", self.folder / "jdk", JDK / "lib/modules"], check=True)
        self.assertRegex(self.vm("verify", "jdk").stdout, r"\A\d{5} verified, 0 failed, 0 unchecked\n")

    def test_every_class_of_the_applications(self):
        jars = [Path("/usr/share/java") / f"{name}.jar" for name in ("eclipse-jdt-core", "js", "h2")]
        self.assertRegex(self.vm("verify", *jars).stdout, r"(?m)^\d{4,} verified, 0 failed")

    def test_a_run_verifies_unless_told_not_to(self):
        self.write("library/Words.class", unsound_words())
        self.write("app/Greeter.class", class_bytes("app/Greeter"))
        self.assertIn("VerifyError: library.Words.greeting", self.vm("run", "app.Greeter", status=1).stderr)
        self.assert_refused(1, ["run", "library.Words"], "cannot load the main class", "athrow at bci 2")
        self.assert_refused(1, ["run", "-Xverify:none", "library.Words"], "has no main method")
