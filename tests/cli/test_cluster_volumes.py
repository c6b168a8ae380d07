"""Every way of moving many bytes between nodes shows in the totals."""

from cluster_harness import ClusterTest
from harness import ROOT

VOLUMES = ROOT / "tests/cli/cluster/Volumes.java"
MEGABYTES = 8


class Volumes(ClusterTest):
    def test_the_totals_count_what_crosses(self):
        for way in ("write-raw", "read-raw", "call", "array"):
            with self.subTest(way):
                options = ["--paper"] if way == "array" else []
                result, stats = self.counted(2, "--stats", *options, VOLUMES, way, str(MEGABYTES))
                dsm = stats["dsm"]
                self.assertGreaterEqual(dsm["bytes"], MEGABYTES << 20)
                self.assertTrue(dsm["bytes"] < dsm["wire_bytes"] < 1.05 * dsm["bytes"], dsm)
                is_raw = way.endswith("raw")
                self.assertEqual(dsm["raw_bytes"] >= MEGABYTES << 20, is_raw)
                self.assertEqual("Most bytes: raw memory" in result.stderr, is_raw)
