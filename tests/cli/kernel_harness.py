"""What the tests that write their own kernels share."""

import json
import tomllib

from harness import HardwareTest


class KernelTest(HardwareTest):
    def program(self, members, main):
        self.write("Main.java", f"public class Main {{ {members} public static void main(String[] args) {{ {main} }} }}")

    def print_calls(self, body, arguments):
        """A program that prints `int f(int x)` of each argument."""
        self.program(f"static int f(int x) {{ {body} }}", "".join(f"System.out.println(f({x}));" for x in arguments))

    def run_mapped(self, *mappings, fallbacks=0, options=()):
        options = ["--platform=u250", "--verify-kernels", "--stats-file=stats.json", *options]
        result = self.vm("run", *options, *(f"--map=Main.{mapping}" for mapping in mappings), "Main.java")
        totals = json.loads((self.folder / "stats.json").read_text())["hw"]
        self.assertEqual((totals["fallbacks"], totals["mismatches"]), (fallbacks, 0), result.stderr[-2000:])
        self.assertGreater(totals["kernel_calls"] + fallbacks, 0)
        return result

    def imported(self, *arguments):
        (self.folder / "core/kernel.toml").unlink(missing_ok=True)
        self.vm("kernel", "import", "core", *arguments)
        return tomllib.loads((self.folder / "core/kernel.toml").read_text())

    def extend_manifest(self, top="", rtl=""):
        """Adds keys to the manifest that was imported."""
        self.write("core/kernel.toml", f"{top}\n{(self.folder / 'core/kernel.toml').read_text()}{rtl}\n")
