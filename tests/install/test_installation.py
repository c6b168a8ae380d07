"""Builds a clone of this tree, installs it both ways, removes the clone, and uses each installation from elsewhere."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUM = """public class Sum {
  static int sum(int[] values) { int total = 0; for (int value : values) total += value; return total; }
  public static void main(String[] args) { System.out.println(sum(new int[] {20, 22})); }
}"""
COMPUTATION = """
  logic [31:0] i;
  logic isReady;
  assign {write, write_data, status} = '0;
  assign size = 2;
  always_ff @(posedge ap_clk) begin
    {read, done, isReady} <= '0;
    if (start) {i, result, isReady} <= {64'b0, 1'b1};
    if (isReady && i == arg_values_length) done <= 1'b1;
    if (isReady && i != arg_values_length) {read, address} <= {1'b1, arg_values + 4 * 64'(i)};
    if (answered) {result, i, isReady} <= {result + read_data[31:0], i + 32'd1, 1'b1};
  end
endmodule
"""


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    if result.returncode != 0:
        raise AssertionError(f"{command} ended with {result.returncode}:\n{(result.stdout + result.stderr)[-3000:]}")
    return result.stdout


def publish(repository):
    """A repository of the tree as it stands, committed or not."""
    shutil.copytree(ROOT, repository, ignore=shutil.ignore_patterns(".git", "build", "__pycache__"))
    git = ["git", "-C", repository, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for step in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Publish"]):
        run(*git, *step)


def setUpModule():
    global WORK, PACKAGE
    WORK = Path(unittest.enterModuleContext(tempfile.TemporaryDirectory(prefix="ferry-install-")))
    publish(WORK / "origin")
    clone = WORK / "clone"
    run("git", "clone", (WORK / "origin").as_uri(), clone)
    run(clone / "tools/vm", "--version")
    run("cmake", "--install", clone / "build", "--prefix", WORK / "préfixe de Ferry")
    run("cpack", "--config", clone / "build/CPackConfig.cmake", "-B", WORK / "package")
    (PACKAGE,) = (WORK / "package").glob("ferry_*_amd64.deb")
    shutil.rmtree(clone)
    shutil.rmtree(WORK / "origin")


class Installation:
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="ailleurs é ", dir=WORK))
        self.environment = {"PATH": f"{self.prefix}/bin:{os.environ['PATH']}", "LANG": "C.UTF-8"}
        self.environment["XDG_CACHE_HOME"] = str(self.folder / "cache")

    def here(self, *command):
        return run(*command, cwd=self.folder, env=self.environment)

    def run_counted(self, *arguments):
        output = self.here("vm", arguments[0], "--stats-file=stats.json", *arguments[1:])
        return output, json.loads((self.folder / "stats.json").read_text())

    def test_a_program(self):
        (self.folder / "Sum.java").write_text(SUM)
        output, stats = self.run_counted("run", "--jit-force=Sum.*", "Sum.java")
        self.assertEqual(output, "42\n")
        self.assertGreater(stats["jit"]["methods_compiled"], 0)

    def test_a_cluster(self):
        shutil.copy(ROOT / "samples/cluster/WhereAmI.java", self.folder)
        self.assertGreater(self.run_counted("cluster", "-n", "2", "WhereAmI.java")[1]["dsm"]["threads_per_node"][1], 0)

    def test_a_shipped_kernel(self):
        shutil.copytree(ROOT / "samples/sharpen", self.folder, dirs_exist_ok=True)
        totals = self.run_counted("run", "--platform=xd1", "--verify-kernels", "Sharpen.java")[1]["hw"]
        self.assertEqual((totals["kernel_calls"] > 0, totals["fallbacks"], totals["mismatches"]), (True, 0, 0))

    def test_a_new_kernel(self):
        (self.folder / "Sum.java").write_text(SUM)
        self.here("vm", "kernel", "new", "sum", "Sum.sum", "Sum.java")
        rtl = self.folder / "sum/sum_kernel.sv"
        rtl.write_text(rtl.read_text().partition("  // The computation goes here.\n")[0] + COMPUTATION)
        output, stats = self.run_counted("run", "--map=Sum.sum=sum", "Sum.java")
        self.assertEqual((output, stats["hw"]["kernel_calls"], stats["hw"]["fallbacks"]), ("42\n", 1, 0))

    def test_a_report(self):
        (self.folder / "Sum.java").write_text(SUM)
        self.run_counted("run", "Sum.java")
        self.here("vm", "report", "stats.json")
        page = (self.folder / "report.html").read_text()
        for part in ("Chart.js v3", "function showReport", "wall_seconds"):
            self.assertIn(part, page)

    def test_the_man_page_names_every_command(self):
        page = self.here("man", "--warnings", "-M", self.prefix / "share/man", "vm")
        for command in re.findall(r"(?m)^  (\w+)  ", self.here("vm", "--help")):
            self.assertRegex(page, rf"(?m)^ +{command}\b")

    def test_completion(self):
        script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _vm; echo "${COMPREPLY[*]}"'
        for words, expected in (
            ("ver", "verify"),
            ("kernel ne", "new"),
            ("report --ou", "--output"),
            ("run --trace-fi", "--trace-filter --trace-file"),
            ("cluster --add-o", "--add-opens"),
            ("run --gc = du", "dual-semispace"),
        ):
            completions = self.prefix / "share/bash-completion/completions/vm"
            self.assertEqual(self.here("bash", "-c", script, completions, "vm", *words.split()), expected + "\n")


class WithCMake(Installation, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.prefix = WORK / "préfixe de Ferry"


class WithThePackage(Installation, unittest.TestCase):
    """dpkg unpacks it into a root of its own, so this machine's packages stay as they are."""

    @classmethod
    def setUpClass(cls):
        root = WORK / "root"
        (root / "var/lib/dpkg/updates").mkdir(parents=True)
        options = [f"--root={root}", f"--log={root}/log", "--force-not-root", "--force-bad-path"]
        run("dpkg", *options, "--unpack", PACKAGE)
        cls.prefix = root / "usr"

    def test_the_dependencies(self):
        depends = run("dpkg-deb", "--field", PACKAGE, "Depends").strip()
        for name in ("openjdk-17-jdk-headless", "libllvm19", "libmimalloc", "libssl3", "verilator"):
            self.assertIn(name, depends)
        self.assertIn("Inst ferry", run("apt-get", "--simulate", "--no-install-recommends", "install", PACKAGE))

    def test_the_default_jdk_belongs_to_a_dependency(self):
        (home,) = re.findall(rb"/usr/lib/jvm/[\w.-]+(?=\0)", (self.prefix / "bin/vm").read_bytes())
        self.assertIn("openjdk-17-jdk-headless", run("dpkg-query", "--search", home))
