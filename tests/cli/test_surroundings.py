"""Running where the home, the limits or the standard streams are not the usual ones."""

import json
import os
import subprocess

from harness import ROOT, VM, VmTest, classes, printing


class SurroundingsTest(VmTest):
    def after(self, setup, *arguments, isolation=(), status=0):
        """Runs vm after a shell command, which `isolation` may give namespaces of its own."""
        first, *rest = [*isolation, "sh", "-c", f'{setup} && exec "$@"', "sh", VM, *arguments]
        return self.vm(*rest, executable=first, status=status)

    def namespaces(self, *options):
        command = ["unshare", "--map-root-user", *options]
        if subprocess.run([*command, "true"], capture_output=True).returncode != 0:
            self.skipTest("this user may not make namespaces")
        return command


class WithoutAHome(SurroundingsTest):
    def setUp(self):
        super().setUp()
        del self.environment["XDG_CACHE_HOME"]
        self.home = self.folder / "home"
        self.temporary = self.folder / "temporary"
        self.home.mkdir()
        self.temporary.mkdir()
        self.environment.update(HOME=str(self.home), TMPDIR=str(self.temporary))
        self.write("Main.java", printing('"ahoy"'))

    def cached(self):
        """The folders that hold a cache with the program in it."""
        return [str(path.parents[4].relative_to(self.folder)) for path in self.folder.rglob("classes/Main.class")]

    def assert_runs_from(self, folder, setup="true", isolation=(), command=("run",)):
        result = self.after(setup, *command, "Main.java", isolation=isolation)
        self.assertEqual((result.stdout, result.stderr), ("ahoy\n", ""))
        self.assertIn(folder, self.cached())

    def test_an_unset_home_on_one_node_and_on_two(self):
        del self.environment["HOME"]
        private = f"temporary/ferry-cache-{os.geteuid()}"
        self.assert_runs_from(private)
        self.assertEqual((self.folder / private).stat().st_mode & 0o777, 0o700)
        (built,) = self.temporary.rglob("Main.class")
        self.assert_runs_from(private, command=("cluster", "-n", "2"))
        self.assertEqual(list(self.temporary.rglob("Main.class")), [built])

    def test_a_missing_home_is_not_made(self):
        self.home.rmdir()
        self.assert_runs_from(f"temporary/ferry-cache-{os.geteuid()}")
        self.assertFalse(self.home.exists())

    def test_an_unusable_cache_home_gives_way_to_the_home(self):
        self.environment["XDG_CACHE_HOME"] = str(self.write("cache", "a file, not a folder"))
        self.assert_runs_from("home/.cache/ferry")

    def test_a_cache_home_that_a_class_path_cannot_name(self):
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "12:00")
        self.assert_runs_from("home/.cache/ferry")

    def test_a_cache_that_has_become_read_only(self):
        self.assert_runs_from("home/.cache/ferry")
        self.assert_runs_from("temporary/ferry-cache-0", "mount --bind -o ro home home", self.namespaces("--mount"))

    def test_a_full_home(self):
        setup = "mount -t tmpfs -o size=64k none home && head -c 64k /dev/zero >home/filler"
        self.assert_runs_from("temporary/ferry-cache-0", setup, self.namespaces("--mount"))

    def test_a_user_without_a_name(self):
        del self.environment["HOME"]
        self.assert_runs_from("temporary/ferry-cache-54321", isolation=self.namespaces("--map-user=54321"))

    def test_folders_that_others_can_write_are_passed_over(self):
        name = f"ferry-cache-{os.geteuid()}"
        for folder in (self.home / ".cache", self.temporary / name):
            folder.mkdir()
            folder.chmod(0o777)
        self.assert_runs_from(f"temporary/{name}.1")
        self.assertEqual(len(self.cached()), 1)

    def test_a_folder_and_a_link_of_another_user_are_passed_over(self):
        if os.geteuid() != 0:
            self.skipTest("only root can give a file away")
        (self.home / ".cache").mkdir()
        (self.folder / "mine").mkdir()
        (self.temporary / "ferry-cache-0").symlink_to(self.folder / "mine")
        for planted in (self.home / ".cache", self.temporary / "ferry-cache-0"):
            os.lchown(planted, 54321, 54321)
        self.assert_runs_from("temporary/ferry-cache-0.1")
        self.assertEqual(len(self.cached()), 1)

    def test_with_nothing_writable_the_remedy_is_named(self):
        folders = "home temporary /tmp /var/tmp /dev/shm"
        setup = f'for each in {folders}; do mount --rbind "$each" "$each" && mount -o remount,bind,ro "$each" || exit 9; done'
        result = self.after(setup, "run", "Main.java", isolation=self.namespaces("--mount"), status=1)
        self.assertIn("set XDG_CACHE_HOME", result.stderr)

    def test_the_build_finds_a_compiler_cache(self):
        self.environment["HOME"] = str(self.write("file", "not a folder"))
        self.write("empty.c", "")
        script = 'source "$0" && ferry_build=$PWD && ferry_choose_compiler_cache && ccache cc -c empty.c'
        self.vm("-c", script, ROOT / "tools/setup.sh", executable="bash")
        self.assertTrue((self.folder / "ccache").is_dir())


class Compiling(SurroundingsTest):
    def setUp(self):
        super().setUp()
        self.write("Main.java", printing('"ahoy"'))

    def test_a_caller_that_ignores_its_children(self):
        self.assertEqual(self.vm("--ignore-signal=CHLD", VM, "run", "Main.java", executable="env").stdout, "ahoy\n")

    def test_the_programs_options_do_not_reach_javac(self):
        self.environment["JAVA_TOOL_OPTIONS"] = "-Xmx4m --jit=off"
        self.assertEqual(self.vm("run", "Main.java").stdout, "ahoy\n")


class Descriptors(SurroundingsTest):
    def test_the_limit_on_open_files_is_raised_to_the_hard_one(self):
        for command, hard, expected in (
            (["run"], 2000, "all open"),
            (["cluster", "-n", "2"], 2000, "all open"),
            (["run"], 1000, "too many"),
            (["run", "-XX:-MaxFDLimit"], 2000, "too many"),
            (["run", "-XX:-MaxFDLimit", "-XX:+MaxFDLimit"], 2000, "all open"),
        ):
            with self.subTest(command=command, hard=hard):
                program = ["--jit=off", "-cp", classes(), "Surroundings", "files"]
                result = self.after(f"ulimit -Sn 256 && ulimit -Hn {hard}", *command, *program)
                self.assertEqual((result.stdout, result.stderr), (expected + "\n", ""))

    def test_no_file_takes_the_place_of_a_closed_stream(self):
        for command in (["run"], ["cluster", "-n", "2"]):
            with self.subTest(command):
                program = ["--stats-file=stats.json", "-cp", classes(), "Surroundings", "streams"]
                self.after("exec <&- >&- 2>&-", *command, *program)
                self.assertEqual((self.folder / "streams.txt").read_text(), "unreadable true {}")
                self.assertIn("wall_seconds", json.loads((self.folder / "stats.json").read_text()))


class Management(SurroundingsTest):
    def test_the_jmx_server_that_properties_ask_for(self):
        settings = ("port=9010", "host=127.0.0.1", "authenticate=false", "ssl=false")
        options = [f"-Dcom.sun.management.jmxremote.{each}" for each in settings] + ["-Djava.rmi.server.hostname=127.0.0.1"]
        program = ["-cp", classes(), "Surroundings", "jmx", "9010"]
        result = self.after("ip link set lo up", "run", *options, *program, isolation=self.namespaces("--net"))
        self.assertEqual((result.stdout, result.stderr), ("true\n", ""))

    def test_a_jmx_server_that_cannot_start_stops_the_program(self):
        program = ["-cp", classes(), "Probe", "echo"]
        result = self.vm("run", "-Dcom.sun.management.jmxremote.port=none", *program, status=1)
        self.assertEqual(result.stdout, "")
        self.assertIn("Invalid com.sun.management.jmxremote.port", result.stderr)

    def test_beans_switch_tracing_on_and_off(self):
        for command in (["run"], ["cluster", "-n", "2"]):
            with self.subTest(command):
                result = self.vm(*command, "-cp", classes(), "Surroundings", "verbose")
                self.assertEqual(result.stdout, "false\ntrue\nfalse\n")
                self.assertRegex(result.stderr, r"(?m)^\[gc\] .*full-collection")
                self.assertRegex(result.stderr, r"(?m)^\[class\] .*java.util.BitSet")
                if command == ["run"]:
                    self.assertEqual(result.stderr.count("cause=System.gc"), 1)


class OtherJdks(SurroundingsTest):
    def test_a_jdk_without_a_release_file(self):
        self.assert_prints("echo", "--jdk", self.jdk_without("jdk", "release"), "-cp", classes(), "Probe", "echo")

    def test_the_function_that_the_library_of_early_updates_imports(self):
        self.assertIn(" JVM_IsThreadAlive@", subprocess.check_output(["nm", "--dynamic", VM], text=True))
