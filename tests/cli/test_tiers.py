"""Barriers and counters in compiled code."""

import json
import re
from pathlib import Path

from harness import VmTest, classes


class TierTest(VmTest):
    def run_tiers(self, options, work):
        result = self.vm("run", "--stats-file=stats.json", *options, "-cp", classes(), "Tiers", work)
        return result, json.loads((self.folder / "stats.json").read_text())


class Counters(TierTest):
    def assert_tiers_agree(self, work, *events):
        interpreted, expected = self.run_tiers(["--count", "--jit=off"], work)
        self.assertGreater(expected["counts"]["bytecodes"], 1_000_000)
        for option in ("--jit=blocking", "--jit=background"):
            with self.subTest(option):
                compiled, stats = self.run_tiers(["--count", option], work)
                self.assertEqual(compiled.stdout, interpreted.stdout)
                self.assertEqual(stats["counts"], expected["counts"])
                for event in events if option == "--jit=blocking" else ():
                    self.assertGreater(stats["jit"][event], 0, event)

    def test_across_exceptions(self):
        self.assert_tiers_agree("exceptions", "methods_compiled")

    def test_across_loop_entry_and_a_failed_hoisted_check(self):
        self.assert_tiers_agree("loop-entry", "osr_entries", "deoptimizations")

    def test_across_deoptimization(self):
        self.assert_tiers_agree("deoptimization", "osr_entries", "deoptimizations")

    def test_in_the_class_library(self):
        self.assert_tiers_agree("library", "methods_compiled")


class PerfMap(TierTest):
    def test_names_the_code_of_both_tiers(self):
        before = set(Path("/tmp").glob("perf-*.map"))
        self.run_tiers(["--jit=blocking", "--perf-map"], "plate")
        written = [path for path in set(Path("/tmp").glob("perf-*.map")) - before if "Tiers.fade" in path.read_text()]
        self.assertEqual(len(written), 1)
        self.addCleanup(written[0].unlink)
        for tier in ("quick", "optimized"):
            self.assertRegex(written[0].read_text(), rf"(?m)^[0-9a-f]+ [0-9a-f]+ Tiers.fade \[{tier}")


class Listings(TierTest):
    PACKED_MULTIPLY = r"\bv?mulps\b"

    def stencil(self, *options):
        return self.run_tiers(["--jit=blocking", "--jit-print=Tiers.smooth", *options], "stencil")

    def test_without_barriers_none_is_emitted(self):
        listing = self.stencil()[0].stderr
        self.assertRegex(listing, self.PACKED_MULTIPLY)
        self.assertNotIn("; barrier", listing)

    def test_a_guarded_stencil_vectorises_and_its_misses_never_deoptimise(self):
        plain, _ = self.stencil("--trace=jit")
        guarded, stats = self.stencil("--trace=jit", "--guard-stress=3")
        self.assertEqual(guarded.stdout, plain.stdout)
        self.assertRegex(guarded.stderr, self.PACKED_MULTIPLY)
        self.assertIn("; barrier: hoisted guards", guarded.stderr)
        self.assertGreater(stats["guard"]["misses"], 50)
        plain_traps, guarded_traps = (
            re.findall(r"deoptimized .*method=(Tiers.*)", result.stderr) for result in (plain, guarded)
        )
        self.assertEqual(guarded_traps, plain_traps)

    def test_an_inner_loop_with_constant_bounds_vectorises(self):
        listing = self.run_tiers(["--jit=blocking", "--jit-print=Tiers.fade"], "plate")[0].stderr
        whole_method = listing.split("Machine code of Tiers.fade([[F)V\n")[1].split("Graph of")[0]
        self.assertRegex(whole_method, self.PACKED_MULTIPLY)

    def test_a_cluster_guards_unshared_arrays_only_in_forced_code(self):
        for option, is_guarded in (("--jit=blocking", False), ("--jit-force=Tiers.fade", True)):
            options = ["-n", "2", option, "--jit-print=Tiers.fade"]
            listing = self.vm("cluster", *options, "-cp", classes(), "Tiers", "plate").stderr
            self.assertIn("Machine code of Tiers.fade", listing)
            self.assertEqual("; barrier: write guard" in listing, is_guarded)

    def test_a_counted_stencil_vectorises(self):
        listing = self.stencil("--count")[0].stderr
        self.assertRegex(listing, self.PACKED_MULTIPLY)
        self.assertIn("; barrier: counter", listing)

    def test_card_marks_belong_to_the_generational_plan(self):
        for plan, is_marked in (("generational", True), ("semispace", False)):
            options = [f"--gc={plan}", "--jit-force=Tiers.link", "--jit-print=Tiers.link"]
            listing = self.run_tiers(options, "link")[0].stderr
            self.assertIn("Machine code of Tiers.link", listing)
            self.assertEqual("; barrier: card mark" in listing, is_marked)
