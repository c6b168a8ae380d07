"""What guards cost, as counts: stores that need no ownership, and arrays of which a node has only a part."""

from cluster_harness import PROTOCOLS, ClusterTest
from harness import ROOT

PROGRAM = ROOT / "tests/cli/cluster/GuardedAccesses.java"
COMPILED = ["--jit=quick", "--jit=blocking"]
TIERS = ["--jit=off", *COMPILED]
OBJECTS = 2000
# What starting and ending the worker's thread may take.
FEW_FAULTS = 30


class GuardsTest(ClusterTest):
    def scene(self, options, name, size, output):
        result, stats = self.counted(2, *options, PROGRAM, name, str(size))
        self.assertEqual(result.stdout, f"{output}\n")
        return stats["dsm"]


class SilentStores(GuardsTest):
    def test_a_store_that_changes_nothing_takes_no_ownership(self):
        scenes = [("same-fields", OBJECTS, -3), ("field-in-a-loop", OBJECTS, "true"), ("elements", 10, 0)]
        scenes += [("reflection", OBJECTS, 0)]
        for tier in TIERS:
            for scene in scenes:
                with self.subTest(tier=tier, scene=scene[0]):
                    self.assertLess(self.scene([tier], *scene)["write_faults"], FEW_FAULTS)

    def test_compiled_code_drops_it_without_a_call(self):
        for tier in COMPILED:
            with self.subTest(tier=tier):
                # Each object gets 400 stores, and may need one call to fetch it.
                self.assertLess(self.scene([tier], "same-fields", OBJECTS, -3)["guard_calls"], 2 * OBJECTS)

    def test_a_store_that_changes_something_after_a_silent_one_arrives(self):
        for tier in TIERS:
            with self.subTest(tier=tier):
                self.scene([tier], "other-fields", OBJECTS, 4)

    def test_a_string_caches_its_hash_in_any_copy(self):
        expected = self.vm("run", PROGRAM, "hashes", str(10 * OBJECTS)).stdout.strip()
        for tier in TIERS:
            with self.subTest(tier=tier):
                self.assertLess(self.scene([tier], "hashes", 10 * OBJECTS, expected)["write_faults"], FEW_FAULTS)

    def test_the_papers_protocols_take_ownership_for_every_store(self):
        for option in ["--paper", *(f"--protocol={protocol}" for protocol in PROTOCOLS)]:
            with self.subTest(option=option):
                self.assertGreaterEqual(self.scene([option], "same-fields", 200, -3)["write_faults"], 200)


class PartlyOwnedArrays(GuardsTest):
    def test_an_open_chunk_needs_no_call(self):
        for tier in COMPILED:
            for name, first_element in (("scatter", 4), ("rows", 1)):
                with self.subTest(tier=tier, scene=name):
                    dsm = self.scene([tier], name, 200, first_element)
                    self.assertLess(dsm["bytes"], 4_000_000, "the whole array has come")
                    self.assertLess(dsm["guard_calls"], 1000)
