"""The optimised tier's code is linked into the code cache, and comes out of it again."""

import json

from harness import VmTest

METHODS = 60
STEPS = 60


def method(index):
    """It has constants of its own, and calls the C library's fmod."""
    steps = " ".join(f"x = x * {index + step + 1}.25 % {step + 2}.3;" for step in range(STEPS))
    return f"static double m{index}(double x) {{ {steps} return x; }}"


def program():
    methods = "\n".join(method(index) for index in range(METHODS))
    calls = " ".join(f"for (int i = 0; i < 5; i++) sum += m{index}(i);" for index in range(METHODS))
    main = f"double sum = 0; {calls} System.out.println(sum);"
    return f"public class Main {{ {methods} public static void main(String[] args) {{ {main} }} }}\n"


class LinkedCodeTest(VmTest):
    def test_a_full_cache_is_emptied_and_every_method_is_still_optimized(self):
        source = self.write("Main.java", program())
        options = ["--jit-force=Main.m*", "-XX:ReservedCodeCacheSize=64k", "--trace=jit", "--stats-file=stats.json"]
        result = self.vm("run", *options, source)
        self.assertEqual(result.stdout, self.vm("run", "--jit=off", source).stdout)
        self.assertIn("code-cache-emptied", result.stderr)
        for index in range(METHODS):
            self.assertRegex(result.stderr, rf"compiled .*Main\.m{index}\b.*optimized")
        stats = json.loads((self.folder / "stats.json").read_text())["jit"]
        self.assertGreater(stats["code_bytes"], 64 << 10)
        self.assertLessEqual(stats["code_bytes"] - stats["code_bytes_freed"], 64 << 10)
