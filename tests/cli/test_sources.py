"""Running a .java file, and the cache of what javac made of it."""

import os

from harness import JDK, VmTest, printing


def words(text, package=""):
    return f'{package} public class Words {{ public static final String TEXT = "{text}"; }}'


class SourceFiles(VmTest):
    def test_packages_below_one_root(self):
        self.write("src/a/b/Main.java", "package a.b;" + printing("c.Words.TEXT"))
        self.write("src/c/Words.java", words("ahoy", "package c;"))
        self.write("src/a/b/Unused.java", "this does not compile")
        self.assert_prints("ahoy", "src/a/b/Main.java")

    def test_a_package_outside_its_folder(self):
        self.write("Main.java", "package a.b;" + printing("Words.TEXT"))
        self.write("Words.java", words("ahoy", "package a.b;"))
        self.assert_prints("ahoy", "Main.java")

    def test_the_first_class_runs_if_it_has_main(self):
        self.write("Main.java", printing('"first"', "First", "") + printing('"namesake"'))
        self.assert_prints("first", "Main.java")
        self.write("Main.java", "class First {}" + printing('"namesake"'))
        self.assert_prints("namesake", "Main.java")

    def test_a_file_named_unlike_its_public_class(self):
        self.write("été/exercise 1.java", printing('"ahoy"'))
        self.assert_prints("ahoy", "été/exercise 1.java")

    def test_a_file_saved_on_windows(self):
        self.write("Main.java", "\ufeff" + printing('"é".length()').replace("\n", "\r\n"))
        self.assert_prints("1", "Main.java")

    def test_the_class_path_serves_javac_and_the_program(self):
        self.jar("lib/words.jar", ["library/Words"])
        self.write("Main.java", printing("library.Words.greeting()"))
        self.assert_prints("ahoy", "-cp", "lib/*", "Main.java")
        self.jar("lib/words.jar", [])
        self.assert_refused(1, ["run", "-cp", "lib/*", "Main.java"], "does not compile")

    def test_module_options_serve_javac_and_the_program(self):
        self.write("src/module-info.java", "module lib {}")
        self.write("Main.java", printing("b.Words.TEXT"))
        options = ["-p", "mods", "--add-modules", "lib", "--add-exports", "lib/b=ALL-UNNAMED"]
        for text in ("one", "two"):
            self.write("src/b/Words.java", words(text, "package b;"))
            self.vm("-d", "mods/lib", "src/module-info.java", "src/b/Words.java", executable=JDK / "bin/javac")
            self.assert_prints(text, *options, "Main.java")
        self.assert_refused(1, ["run", *options[:4], "Main.java"], "does not compile", "does not export")

    def test_standard_input_is_left_for_the_program(self):
        self.write("Main.java", printing("System.in.read()"))
        self.assertEqual(self.vm("run", "Main.java", stdin="A").stdout, "65\n")


class SourceCache(VmTest):
    def setUp(self):
        super().setUp()
        self.environment["JAVA_HOME"] = str(self.counting_jdk("jdk"))
        self.write("Main.java", printing("Words.TEXT"))
        self.write("Words.java", words("one"))

    def counting_jdk(self, name):
        """A JDK whose javac notes each of its runs."""
        home = self.jdk_without(name, "bin")
        script = f'#!/bin/sh\necho >>"{self.folder}/runs"\nexec "{JDK}/bin/javac" "$@"\n'
        self.write(f"{name}/bin/javac", script).chmod(0o755)
        return home

    def assert_compilations(self, count):
        self.assertEqual(len((self.folder / "runs").read_text()), count)

    def test_a_warm_run_needs_no_javac(self):
        self.write("Unused.java", "class Unused {}")
        self.assert_prints("one", "Main.java")
        self.write("Unused.java", "class Unused { int edited; }")
        self.write("output.txt", "")
        self.assert_prints("one", self.folder / "Main.java")
        self.assert_compilations(1)

    def test_an_edit_is_seen_even_if_it_keeps_size_and_time(self):
        self.assert_prints("one", "Main.java")
        before = (self.folder / "Words.java").stat()
        os.utime(self.write("Words.java", words("two")), ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assert_prints("two", "Main.java")
        self.write("Main.java", printing("3"))
        self.assert_prints("3", "Main.java")
        self.assertEqual(len(list(self.cache.rglob("Main.class"))), 1)

    def test_a_new_source_that_hides_a_library_class_is_seen(self):
        self.write("Main.java", printing("Math.abs(-1)"))
        self.assert_prints("1", "Main.java")
        self.write("Math.java", "class Math { static int abs(int x) { return 7; } }")
        self.assert_prints("7", "Main.java")

    def test_another_jdk_compiles_again(self):
        self.assert_prints("one", "Main.java")
        self.assert_prints("one", "--jdk", self.counting_jdk("second"), "Main.java")
        self.assert_compilations(2)

    def test_a_partly_deleted_cache_mends_itself(self):
        self.assert_prints("one", "Main.java")
        next(self.cache.rglob("Main.class")).unlink()
        self.assert_prints("one", "Main.java")

    def test_concurrent_first_runs_compile_once(self):
        for process in [self.start("run", "Main.java") for _ in range(4)]:
            self.assertEqual(self.finish(process).stdout, "one\n")
        self.assert_compilations(1)

    def test_a_running_program_keeps_its_classes(self):
        body = 'System.out.println("started"); System.in.read(); System.out.println(Late.text());'
        main = f"public static void main(String[] args) throws Exception {{ {body} }}"
        self.write("Main.java", f"class Main {{ {main} }}")
        self.write("Late.java", 'class Late { static String text() { return "old"; } }')
        running = self.start("run", "Main.java")
        self.assertEqual(running.stdout.readline(), "started\n")
        self.write("Late.java", 'class Late { static String text() { return "new"; } }')
        self.assert_prints("started\nnew", "Main.java")
        self.assertEqual(self.finish(running).stdout, "old\n")
