"""C models that keep their own time, and the keys `packed` and `in_process`."""

import json

from kernel_harness import KernelTest

MODEL = r"""
#include <ferry/model.h>

// Adds up the first two elements, the second argument and the number of earlier calls.
uint64_t f(FerryModel* model, const uint64_t* arguments) {
  int32_t first, second, *calls = ferry_keep(model, sizeof *calls);
  if (ferry_read_burst(model, (FerryBurst){arguments[0], 4, 0, FERRY_UNTIMED}, &first) != 0) ferry_fail(model, "timed");
  if (ferry_read_burst(model, (FerryBurst){arguments[0] + 4, 4, 0, 10}, &second) == 0) ferry_fail(model, "untimed");
  ferry_spend(model, 7);
  return first + second + arguments[1] + (*calls)++;
}
"""


class OwnTime(KernelTest):
    def write_kernel(self, keys):
        self.write("core/model.c", MODEL)
        self.write(
            "core/kernel.toml",
            'schema = 1\nsignature = "int (int[] a, int x)"\n[model]\nsources = "model.c"\nfunction = "f"\n'
            f'arguments = ["a", "x"]\ncycles = 0\npacked = true\n{keys}\n',
        )
        self.program(
            "static int f(int[] a, int x) { return 0; }",
            "int[] a = {10, 20}; System.out.println(f(a, -1) + \" \" + f(a, -1));",
        )

    def run_main(self):
        options = ["--platform=u250", "--trust-kernels", "--stats-file=stats.json", "--map=Main.f=core"]
        return self.vm("run", *options, "Main.java")

    def check_calls(self, keys):
        self.write_kernel(keys)
        result = self.run_main()
        self.assertEqual((result.stdout, result.stderr), ("29 30\n", ""))
        totals = json.loads((self.folder / "stats.json").read_text())["hw"]
        self.assertEqual([totals[key] for key in ("kernel_calls", "fallbacks", "cycles", "link_bytes")], [2, 0, 14, 8])

    def test_in_a_child_process(self):
        self.check_calls("")

    def test_in_the_vm(self):
        self.check_calls("in_process = true")

    def test_a_model_in_the_vm_has_no_timeout(self):
        self.write_kernel("in_process = true\ntimeout_ms = 100")
        self.assert_refused(1, ["run", "--map=Main.f=core", "Main.java"], "`in_process` cannot be stopped")
