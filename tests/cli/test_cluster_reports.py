"""What a cluster tells about itself: stats, traces, the timeline and warnings."""

import json
import re

from cluster_harness import SCENES, ClusterTest

LEDGER = (SCENES, "ledger", "100")


class Stats(ClusterTest):
    def test_the_file_has_totals_over_all_nodes(self):
        result, stats = self.counted(3, "--protocol=esi", *LEDGER)
        self.assertEqual(result.stdout, "300\n")
        dsm = stats["dsm"]
        self.assertEqual((dsm["protocol"], dsm["nodes"], dsm["threads_per_node"][1:]), ("esi", 3, [1, 1]))
        self.assertGreaterEqual(dsm["global_collections"], 0)
        for key in ("shared_objects", "shared_bytes", "shared_locks", "metadata_bytes", "read_fault_seconds"):
            self.assertGreater(dsm[key], 0, key)
        # No one node has more than a third of the turns.
        for key in ("messages", "bytes", "read_faults", "write_faults", "token_requests"):
            self.assertGreaterEqual(dsm[key], 290, key)

    def test_the_summary_names_the_classes_and_locks_with_most_traffic(self):
        said = self.cluster(3, "--stats", *LEDGER).stderr
        self.assertRegex(said, r"Most copies: .*Scenes\$Ledger")
        self.assertRegex(said, r"Busiest locks: Scenes\$Ledger")

    def test_the_census_counts_what_is_not_shared_too(self):
        few, many = (self.counted(2, "--census", SCENES, "unshared", count)[1]["census"] for count in ("1", "20000"))
        self.assertAlmostEqual(many["objects"] - few["objects"], 40000, delta=2000)
        self.assertAlmostEqual(many["locks"] - few["locks"], 40000, delta=100)
        self.assertGreater(many["object_bytes"] - few["object_bytes"], 40000 * 16)


class Traces(ClusterTest):
    def test_each_kind_of_event_is_traced_with_its_node_and_class(self):
        lines = self.cluster(2, "--trace=protocol", "--trace-filter=Scenes$Ledger", *LEDGER).stderr.splitlines()
        events = [re.match(r"\[protocol\] [\d.]+s node=(\d) (\S+) class=(\S+)", line) for line in lines]
        self.assertNotIn(None, events)
        self.assertTrue(all(" bytes=" in line for line in lines))
        self.assertEqual({event[1] for event in events}, {"0", "1"})
        self.assertEqual({event[3] for event in events}, {"Scenes$Ledger"})
        self.assertLessEqual({"read-fault", "write-fault", "transfer", "notice", "lock"}, {event[2] for event in events})

    def test_one_timeline_holds_every_node(self):
        self.assertEqual(self.cluster(3, "--trace-file=timeline.json", *LEDGER).stderr, "")
        events = json.loads((self.folder / "timeline.json").read_text())["traceEvents"]
        events = [event for event in events if event.get("args", {}).get("class") == "Scenes$Ledger"]
        spans = [[event["ts"] for event in events if event["pid"] == node] for node in range(3)]
        self.assertGreaterEqual(min(map(len, spans)), 100)
        # The nodes take turns, so on one clock their spans overlap.
        self.assertLess(max(map(min, spans)), min(map(max, spans)))


class Warnings(ClusterTest):
    def test_a_shared_random_is_named_with_its_line_during_the_run(self):
        line = next(number for number, text in enumerate(SCENES.read_text().splitlines(), 1) if "The hot line" in text)
        process = self.start("cluster", "-n", "2", SCENES, "shared-random")
        warning = self.next_line(process.stderr)
        self.assertIn("Random", warning)
        self.assertIn(f"Scenes.java:{line}", warning)
        self.assertEqual(self.finish(process).returncode, 0)

    def test_math_random_has_a_generator_on_each_node(self):
        (_, few), (result, many) = (self.counted(2, SCENES, "math-random", draws) for draws in ("1", "20000"))
        self.assertEqual(result.stderr, "")
        self.assertLess(many["dsm"]["messages"], few["dsm"]["messages"] + 500)
