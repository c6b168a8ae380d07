"""What scripts that were written for java rely on, and what Ferry says when a run hangs or crashes."""

import fcntl
import os
import shutil
import signal
import subprocess
from pathlib import Path

from cluster_harness import ClusterTest
from harness import JDK, VM, VmTest, classes, printing


def read_until(stream, last_line):
    text = ""
    for line in stream:
        text += line
        if line.startswith(last_line):
            break
    return text


class Habits(VmTest):
    def assert_as_java(self, *arguments):
        expected = self.finish(self.start(*arguments, executable=JDK / "bin/java"))
        actual = self.vm("run", *arguments, status=expected.returncode)
        self.assertEqual((actual.stdout, actual.stderr), (expected.stdout, expected.stderr))
        return actual

    def test_argument_files(self):
        self.write("path", f'# where\r\n-cp\r\n"{classes()}"   # trailing\r\n')
        words = r"""Probe echo 'two words' "tab\there" back\slash half"way 'in'" '' "#kept" @path "con\ """.rstrip()
        self.write("program", words + '\n    tinued" "open\nlast')
        self.assertIn("two words|tab\there", self.assert_as_java("@path", "@program", "@path").stdout)
        self.write("marked", b"\xef\xbb\xbf-Dk=v")
        self.assertEqual(self.probe(["@marked"], "property", "k").stdout, "v\n")
        self.assert_refused(1, ["run", "@gone", "Main"], "gone", "No such file")
        self.write("wide", "-Dk=v".encode("utf-16"))
        self.assert_refused(2, ["run", "@wide", "Main"], "UTF-8")

    def test_option_variables(self):
        self.environment["JAVA_TOOL_OPTIONS"] = "-Dk='a b'  -Dother=1"
        self.assertEqual(self.assert_as_java("-cp", classes(), "Probe", "property", "k").stdout, "a b\n")
        self.assert_as_java("-cp", classes(), "-Dk=later", "Probe", "property", "k")
        self.environment["JAVA_TOOL_OPTIONS"] = "Main"
        self.assert_refused(2, ["run", "Main"], "JAVA_TOOL_OPTIONS")
        del self.environment["JAVA_TOOL_OPTIONS"]
        self.environment["JDK_JAVA_OPTIONS"] = f"-cp '{classes()}'"
        self.assert_as_java("Probe", "echo")

    def test_the_version(self):
        expected = self.finish(self.start("-version", executable=JDK / "bin/java")).stderr.splitlines()
        actual = self.vm("run", "-version")
        self.assertEqual((actual.stdout, actual.stderr.splitlines()[:2]), ("", expected[:2]))
        self.assertIn("Ferry", self.vm("run", "--version").stdout)
        self.assertEqual(self.probe(["-showversion"], "echo").stdout, "echo\n")

    def test_a_link_named_java(self):
        (self.folder / "java").symlink_to(VM)
        self.assertEqual(self.vm("-cp", classes(), "Probe", "echo", executable=self.folder / "java").stdout, "echo\n")

    def test_opening_a_package(self):
        self.vm("run", "-cp", classes(), "Trouble", "open", status=1)
        opens = ["--add-opens=java.base/java.util=ALL-UNNAMED", "--add-opens", "java.base/java.lang=ALL-UNNAMED"]
        self.assert_as_java(*opens, "-cp", classes(), "Trouble", "open")
        self.assert_as_java(*opens, "-Xmx64m", "-ea", "-Dk=v", "-cp", classes(), "Trouble", "arguments")
        self.assert_refused(2, ["run", "--add-opens", "java.base", "Main"], "MODULE/PACKAGE=OTHER")

    def test_modules(self):
        self.write("src/app/module-info.java", "module app { requires lib; }")
        self.write("src/app/a/Main.java", "package a; " + printing('b.Inner.WORD + " " + Main.class.getModule().getName()'))
        self.write("src/lib/module-info.java", "module lib {}")
        self.write("src/lib/b/Inner.java", 'package b; public class Inner { public static String WORD = "inside"; }')
        exports = ["--add-exports", "lib/b=app"]
        build = [JDK / "bin/javac", *exports, "--module-source-path", "src", "-m", "app,lib", "-d", "mods"]
        subprocess.run(build, cwd=self.folder, check=True)
        self.assertEqual(self.assert_as_java(*exports, "-p", "mods", "-m", "app/a.Main", "-x").stdout, "inside app\n")
        self.assertIn("does not export b", self.vm("run", "--module-path=mods", "--module=app/a.Main", status=1).stderr)
        self.assert_refused(1, ["run", "-p", "mods", "-m", "app/a.Gone"], "a.Gone")
        self.assert_refused(1, ["run", "-p", "mods", "-m", "gone"], "Module gone not found")
        self.write("patch/b/Inner.class", (self.folder / "mods/lib/b/Inner.class").read_bytes().replace(b"inside", b"beside"))
        self.assertIn("beside", self.assert_as_java(*exports, "--patch-module", "lib=patch", "-p", "mods", "-m", "app/a.Main").stdout)
        shutil.copytree(self.folder / "mods/app/a", self.folder / "plain/a")
        self.assert_as_java("-p", "mods", "--add-modules", "lib", "--add-exports=lib/b=ALL-UNNAMED", "-cp", "plain", "a.Main")
        self.assertIn("jar 17", self.assert_as_java("-m", "jdk.jartool/sun.tools.jar.Main", "--version").stdout)

    def test_tuning_options_get_one_warning(self):
        result = self.probe(["-server", "-XX:+UseG1GC", "-XX:MaxMetaspaceSize=64m", "-Xshare:auto"], "echo")
        self.assertEqual(result.stdout, "echo\n")
        self.assertRegex(result.stderr, r"\Avm: warning: .*-XX:\+UseG1GC -XX:MaxMetaspaceSize=64m -Xshare:auto\n\Z")

    def test_verbose_collections(self):
        self.assertRegex(self.probe(["-verbose:gc"], "collect").stderr, r"(?m)^\[gc\] .*full-collection")

    def test_what_is_unsupported_is_named(self):
        for option, feature in (
            ("-javaagent:a.jar", "Java agents"),
            ("-agentlib:jdwp=transport=dt_socket", "debuggers"),
            ("-agentpath:/a.so", "JVMTI"),
            ("-Xbootclasspath/a:x", "the JDK's classes"),
            ("--patch-module=java.base=x", "the JDK's classes"),
            ("--enable-preview", "preview"),
        ):
            self.assert_refused(2, ["run", option, "Main"], feature)
        self.jar("agent.jar", ["Probe"], "Main-Class: Probe\nLauncher-Agent-Class: Probe\n")
        self.assert_refused(1, ["run", "agent.jar"], "Java agents")

    def test_a_null_variable_is_named(self):
        self.assertIn('"words[position]" is null', self.assert_as_java("-cp", classes(), "Trouble", "null").stderr)


class ThreadDumps(ClusterTest):
    def dump(self, process):
        process.send_signal(signal.SIGQUIT)
        return read_until(process.stderr, "End of thread dump")

    def test_a_dump_leaves_the_program_running(self):
        process = self.start("run", "--jit=blocking", "-cp", classes(), "Trouble", "hang")
        self.assertEqual(self.next_line(process.stdout), "hanging\n")
        for _ in range(2):
            dump = self.dump(process)
            self.assertRegex(dump, r'"spinner" .*\n.*RUNNABLE\n(\tat .*\n)*\tat Trouble.spin\(Trouble.java:\d+\)')
            self.assertRegex(dump, r'"main" .*\n.*\n(\t.*\n)*\t- locked <0x\w+> \(a java.lang.Object\)')

    def test_with_a_full_heap(self):
        process = self.start("run", "-Xmx8m", "-cp", classes(), "Trouble", "hang", "full")
        self.assertEqual(read_until(process.stdout, "\n"), "hanging\n\n")
        self.assertIn("Trouble.spin", self.dump(process))

    def test_from_all_nodes(self):
        self.environment["JAVA_TOOL_OPTIONS"] = "-XX:+UseG1GC"
        self.write("options", f"-cp '{classes()}' Trouble")
        process = self.start("cluster", "-n", "3", "--migration=off", "@options", "hang")
        self.assertEqual(self.next_line(process.stdout), "hanging\n")
        dump = self.dump(process)
        self.assertEqual(dump.count("vm: warning"), 1)
        for node in range(3):
            self.assertRegex(dump, rf'"(first|second|spinner)" .* node={node}\n.*\n(\tat .*\n)*\tat Trouble')


class Crashes(VmTest):
    def test_the_java_stack(self):
        report = self.vm("run", "-cp", classes(), "Trouble", "fault", status=-signal.SIGSEGV).stderr
        self.assertRegex(report, r"\Avm: crashed with SIGSEGV")
        self.assertRegex(report, r"at Trouble.touchAddressZero\(Trouble.java:\d+\)\n\tat Trouble.main.*\nNative stack")

    def test_the_method_being_compiled(self):
        # The listing is the last step of a compilation, and it cannot end while the pipe is full.
        reader, writer = os.pipe()
        fcntl.fcntl(writer, fcntl.F_SETPIPE_SZ, 4096)
        command = [VM, "run", "--jit-force=Probe.*", "--jit-print=Probe.main", "-cp", classes(), "Probe", "echo"]
        with subprocess.Popen(command, cwd=self.folder, stderr=writer) as process, open(reader, "rb", buffering=0) as stderr:
            os.close(writer)
            stderr.read(1)
            process.send_signal(signal.SIGABRT)
            # The first line of the report waits for the pipe too, so the compiler is let on only once that has begun.
            while "ShdPnd:\t0000000000000000" not in Path(f"/proc/{process.pid}/status").read_text():
                os.sched_yield()
            self.assertIn(b"Being compiled: Probe.main([Ljava/lang/String;)V", stderr.read())
