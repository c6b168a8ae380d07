"""Code that nothing runs any more is freed, and neither a full code cache nor a lack of files stops the JIT."""

import json
from pathlib import Path

from harness import VM, VmTest

METHODS = 50
CASES = 30


def program():
    """Methods whose cases turn hot one by one, so that each is compiled again and again."""
    cases = " ".join(f"case {case}: s = {7 * case + 1}; break;" for case in range(CASES))
    work = "a[s & 62 | 1] += s; s += a[s >> 3 & 63];" * 30
    body = f"int s = 0; switch (k) {{ {cases} }} int[] a = cells; {work} return s;"
    methods = "\n".join(f"static int m{index}(int k) {{ {body} }}" for index in range(METHODS))
    loop = "for (int k = 0; k < cases; k++) for (int i = 0; i < 700; i++) sum += m{}(k);"
    phases = "\n".join(f"static void p{index}(int cases) {{ {loop.format(index)} }}" for index in range(METHODS))
    calls = " ".join(f"p{index}(cases);" for index in range(METHODS))
    main = f"int cases = Integer.parseInt(args[0]); {calls} System.out.println(sum);"
    members = f"static int[] cells = new int[64]; static long sum; {methods} {phases}"
    return f"public class Main {{ {members} public static void main(String[] args) {{ {main} }} }}\n"


HOARDER = """
import java.io.*;
import java.util.*;

public class Hoarder {
  static long sum;
  static void early(int i) { sum += i; }
  static void late(int i) { sum += i; }

  public static void main(String[] args) throws Exception {
    List<InputStream> open = new ArrayList<>();
    try {
      while (true) open.add(new FileInputStream("/dev/null"));
    } catch (IOException full) {
      for (int i = 0; i < 1000; i++) early(i);
    }
    for (InputStream file : open) file.close();
    for (int i = 0; i < 1000; i++) late(i);
  }
}
"""


class CodeCacheTest(VmTest):
    def run_program(self, cases, *options):
        source = self.write("Main.java", program())
        result = self.vm("run", "--trace=jit", "--stats-file=stats.json", "--jit=quick", *options, source, str(cases))
        self.assertEqual(result.stdout, self.vm("run", "--jit=off", source, str(cases)).stdout)
        return result.stderr, json.loads((self.folder / "stats.json").read_text())["jit"]

    def test_withdrawn_code_is_freed(self):
        _, stats = self.run_program(CASES)
        self.assertGreater(stats["code_bytes"], 4 << 20)
        self.assertLess(stats["code_bytes"] - stats["code_bytes_freed"], 2 << 20)

    def test_a_full_cache_is_emptied_and_the_last_method_is_still_compiled(self):
        trace, stats = self.run_program(1, "-XX:ReservedCodeCacheSize=64k")
        self.assertIn("code-cache-emptied", trace)
        self.assertRegex(trace, rf"compiled .*Main\.m{METHODS - 1}\b")
        self.assertLessEqual(stats["code_bytes"] - stats["code_bytes_freed"], 64 << 10)

    def test_the_jit_loads_once_there_are_files_again(self):
        command = ["--nofile=40", VM, "run", "--jit=quick", "--trace=jit", self.write("Hoarder.java", HOARDER)]
        trace = self.vm(*command, executable=Path("prlimit")).stderr
        self.assertNotRegex(trace, r"compiled .*Hoarder\.early")
        self.assertRegex(trace, r"compiled .*Hoarder\.late")
