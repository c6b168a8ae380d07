"""The ways to name a program, and the options that are java's."""

import shutil
import subprocess

from harness import JDK, VM, VmTest, class_bytes, classes


class NamingAProgram(VmTest):
    def test_each_spelling_of_the_class_path(self):
        path = classes()
        for option in (["-cp", path], ["-classpath", path], ["--class-path", path], [f"--class-path={path}"]):
            with self.subTest(option[0]):
                self.assert_prints("ahoy", *option, "app.Greeter")

    def test_the_class_path_defaults_to_the_variable_then_the_working_directory(self):
        shutil.copytree(classes() / "app", self.folder / "app")
        shutil.copytree(classes() / "library", self.folder / "library")
        self.assert_prints("ahoy", "app.Greeter")
        self.environment["CLASSPATH"] = "nowhere"
        self.vm("run", "app.Greeter", status=1)
        self.assert_prints("ahoy", "-cp", ".", "app.Greeter")
        self.environment["CLASSPATH"] = str(classes())
        self.assert_prints("echo", "Probe", "echo")

    def test_a_wildcard_names_the_jars_in_a_folder(self):
        self.jar("lib/app.jar", ["app/Greeter"])
        self.jar("lib/words.JAR", ["library/Words"])
        self.assert_prints("ahoy", "-cp", "lib/*", "app.Greeter")

    def test_a_jar_and_its_manifest_class_path(self):
        self.jar("dist/app.jar", ["app/Greeter"], "Main-Class: app.Greeter\nClass-Path: lib/words.jar\n")
        self.jar("dist/lib/words.jar", ["library/Words"])
        self.assert_prints("ahoy", "-jar", "dist/app.jar")
        self.assert_prints("ahoy", "dist/app.jar")

    def test_a_class_file_brings_its_package_root(self):
        self.assert_prints("ahoy", classes() / "app/Greeter.class")
        self.write("Probe.class", class_bytes("Probe"))
        self.assert_prints("echo", "Probe.class", "echo")

    def test_everything_after_the_program_is_the_programs(self):
        arguments = ["echo", "--help", "-cp", "", "--", "two words", "--jit=nonsense", "@file", "é"]
        self.assert_prints("|".join(arguments), "-cp", classes(), "Probe", *arguments)
        self.jar("probe.jar", ["Probe"], "Main-Class: Probe\n")
        self.assert_prints("|".join(arguments), "-jar", "probe.jar", *arguments)

    def test_the_exit_code_is_the_programs(self):
        self.probe([], "exit", status=3)
        self.assertIn("IllegalArgumentException: other", self.probe([], "other", status=1).stderr)

    def test_an_installed_tree_can_be_moved(self):
        install = ["cmake", "--install", VM.parents[1], "--prefix", self.folder / "a"]
        subprocess.run(install, check=True, capture_output=True)
        moved = (self.folder / "a").rename(self.folder / "b")
        arguments = ["run", "--jit-force=Probe.sum", "--trace=jit", "-cp", classes(), "Probe", "sum", "10"]
        result = self.vm(*arguments, executable=moved / "bin/vm")
        self.assertEqual(result.stdout, "45\n")
        self.assertRegex(result.stderr, r"(?m)^\[jit\] .*sum")


class JavaOptions(VmTest):
    def test_properties(self):
        for options, value in ((["-Dk=a=b c"], "a=b c"), (["-Dk"], ""), (["-Dk=1", "-Dk=2"], "2"), ([], "null")):
            with self.subTest(options):
                self.assertEqual(self.probe(options, "property", "k").stdout, value + "\n")

    def test_the_maximum_heap_is_usable(self):
        self.assertIn(int(self.probe(["-Xmx64m"], "heap").stdout), range(56, 65))

    def test_the_initial_heap(self):
        self.assertGreaterEqual(int(self.probe(["-Xms200M", "-Xmx1g"], "capacity").stdout), 200)

    def test_a_larger_stack_holds_more_frames(self):
        small, large = (int(self.probe(["--jit=off", size], "stack").stdout) for size in ("-Xss1m", "-Xss16m"))
        self.assertGreater(large, 8 * small)

    def test_assertions(self):
        for options, name, enabled in (
            ([], "Probe", False),
            (["-ea"], "Probe", True),
            (["-ea"], "java.util.BitSet", False),
            (["-esa"], "java.util.BitSet", True),
            (["-enableassertions", "-da"], "Probe", False),
            (["-ea", "-da:app..."], "app.Greeter", False),
            (["-ea:app..."], "app.Greeter", True),
            (["-ea:app..."], "library.Words", False),
            (["-ea:library.Words"], "library.Words", True),
            (["-ea:..."], "Probe", True),
        ):
            with self.subTest(options=options, name=name):
                self.assertEqual(self.probe(options, "assertions", name).stdout, f"{enabled}\n".lower())

    def test_java_home_counts_only_if_it_is_a_17(self):
        home = self.jdk_without("other")
        self.environment["JAVA_HOME"] = str(home)
        self.assertEqual(self.probe([], "property", "java.home").stdout, f"{home}\n")
        self.assertEqual(self.probe([f"--jdk={JDK}"], "property", "java.home").stdout, f"{JDK.resolve()}\n")
        self.environment["JAVA_HOME"] = str(self.write("newer/release", 'JAVA_VERSION="21.0.2"\n').parent)
        self.assertEqual(self.probe([], "property", "java.home").stdout, f"{JDK.resolve()}\n")
