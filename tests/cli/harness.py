"""Each test runs vm in an empty folder of its own, with its own source cache."""

import atexit
import functools
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VM = Path(os.environ.get("FERRY_VM", ROOT / "build/bin/vm"))
JDK = Path(re.findall(r"^FERRY_JDK:PATH=(.*)$", (VM.parents[1] / "CMakeCache.txt").read_text(), re.MULTILINE)[0])
HANG_SECONDS = 300


@functools.cache
def classes():
    """The folder that holds tests/cli/programs, compiled."""
    folder = Path(tempfile.mkdtemp(prefix="ferry-cli-classes-"))
    atexit.register(shutil.rmtree, folder)
    sources = (ROOT / "tests/cli/programs").rglob("*.java")
    subprocess.run([JDK / "bin/javac", "-g", "-XDstringConcat=inline", "-d", folder, *sources], check=True)
    return folder


def class_bytes(name):
    return (classes() / f"{name}.class").read_bytes()


def printing(expression, name="Main", modifiers="public"):
    """The source of a class whose main method prints the expression."""
    main = f"public static void main(String[] args) throws Exception {{ System.out.println({expression}); }}"
    return f"{modifiers} class {name} {{ {main} }}\n"


class VmTest(unittest.TestCase):
    def setUp(self):
        # The space keeps every test honest about quoting.
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ferry cli "))).resolve()
        self.cache = self.folder / "cache"
        self.environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "XDG_CACHE_HOME": str(self.cache)}

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def jar(self, name, class_names, manifest=""):
        with zipfile.ZipFile(self.write(name, b""), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("META-INF/MANIFEST.MF", f"Manifest-Version: 1.0\n{manifest}\n")
            for class_name in class_names:
                archive.writestr(f"{class_name}.class", class_bytes(class_name))

    def jdk_without(self, name, *omitted):
        """A JDK made of links into the real one."""
        home = self.folder / name
        home.mkdir()
        for entry in JDK.iterdir():
            if entry.name not in omitted:
                (home / entry.name).symlink_to(entry)
        return home

    def start(self, *arguments, executable=VM):
        process = subprocess.Popen(
            [executable, *arguments],
            cwd=self.folder,
            env=self.environment,
            encoding="utf-8",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def finish(self, process, stdin=""):
        stdout, stderr = process.communicate(stdin, timeout=HANG_SECONDS)
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def vm(self, *arguments, stdin="", status=0, executable=VM):
        result = self.finish(self.start(*arguments, executable=executable), stdin)
        self.assertEqual(result.returncode, status, result.stderr[-2000:])
        return result

    def probe(self, options, *arguments, status=0):
        """Runs programs/Probe.java."""
        return self.vm("run", "-cp", classes(), *options, "Probe", *arguments, status=status)

    def assert_prints(self, expected, *arguments):
        result = self.vm("run", *arguments)
        self.assertEqual((result.stdout, result.stderr), (expected + "\n", ""))

    def assert_refused(self, status, arguments, *words):
        result = self.vm(*arguments, status=status)
        self.assertEqual(result.stdout, "")
        self.assertNotIn("\tat ", result.stderr)
        for word in words:
            self.assertIn(word, result.stderr)


class HardwareTest(VmTest):
    def setUp(self):
        super().setUp()
        # Built kernels and compiled sources are named by content, so these tests can share them.
        (self.cache / "ferry").mkdir(parents=True)
        for name in ("kernels-1", "sources-1"):
            shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ferry" / name
            shared.mkdir(parents=True, exist_ok=True)
            (self.cache / "ferry" / name).symlink_to(shared)

    def run_with_stats(self, *arguments, status=0):
        """The kernels of tests/kernels are at hand, and the class path is the same for every test."""
        attaches = any(str(word).startswith(("--map", "--platform", "--prefer")) for word in arguments)
        options = [f"--kernel-path={ROOT}/tests/kernels"] * attaches
        result = self.vm("run", "--stats-file=stats.json", "-cp", ROOT / "tests/kernels", *options, *arguments, status=status)
        return result, json.loads((self.folder / "stats.json").read_text())

    def offloading(self, options, *arguments):
        """Runs offloading/Offloading.java, whose bodies differ from their kernels to show which of the two ran."""
        trust = ["--trust-kernels"] if options else []
        return self.run_with_stats(*options, *trust, ROOT / "tests/cli/offloading/Offloading.java", *arguments)
