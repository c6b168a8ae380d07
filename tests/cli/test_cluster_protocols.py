"""The protocols and directories, as counts of what crosses the wire."""

import re
from operator import itemgetter
from xml.etree import ElementTree

from cluster_harness import PROTOCOLS, SCENES, ClusterTest
from harness import ROOT, VM
from report_harness import opened

# As stock java prints them.
ANSWERS = {
    "ProducerConsumers": "PMC: 8 consumers, 100 rounds, total 2706800\n",
    "Jacobi": "JCB: 240x240, 25 iterations, heat 1243880.1227850914\n",
    "MatrixProduct": "MM: 20x20, checksum 129573806\n",
}


class Paper(ClusterTest):
    def compare(self, program, nodes, figure_of):
        """A figure from the stats under lsi, lsu, esi and esu."""
        figures = []
        for protocol in PROTOCOLS:
            source = ROOT / f"samples/disk/{program}.java"
            result, stats = self.counted(nodes, "--paper", "--jit=off", f"--protocol={protocol}", source)
            self.assertEqual((result.stdout, stats["dsm"]["protocol"]), (ANSWERS[program], protocol))
            figures.append(figure_of(stats["dsm"]))
        return figures

    def test_on_pmc_update_sends_fewer_messages_than_invalidate(self):
        def per_hand_off(dsm):
            return dsm["messages"] / dsm["token_requests"]

        # On two nodes, how often the lock changes node is up to the scheduler, and that can outweigh the protocol.
        for nodes, figure_of in ((2, per_hand_off), (3, itemgetter("messages")), (4, itemgetter("messages"))):
            with self.subTest(nodes=nodes):
                lsi, lsu, esi, esu = self.compare("ProducerConsumers", nodes, figure_of)
                self.assertLess(lsu, lsi)
                self.assertLess(esu, esi)

    def test_on_jcb_update_sends_more_bytes_than_invalidate(self):
        for nodes in (2, 3, 4):
            with self.subTest(nodes=nodes):
                lsi, lsu, esi, esu = self.compare("Jacobi", nodes, itemgetter("bytes"))
                self.assertGreater(lsu, lsi)
                self.assertGreater(esu, esi)

    def test_on_mm_every_element_is_a_shared_object(self):
        for shared in self.compare("MatrixProduct", 3, itemgetter("shared_objects")):
            self.assertGreater(shared, 2 * 20 * 20)

    def test_the_programs_give_the_same_answers_without_paper(self):
        for program, answer in ANSWERS.items():
            self.assertEqual(self.cluster(4, ROOT / f"samples/disk/{program}.java").stdout, answer)

    def test_one_command_makes_a_table_and_a_picture(self):
        options = ["--vm", VM, "--nodes=2", "--runs=1", "--svg=protocols.svg"]
        result = self.vm(*options, "PMC", executable=ROOT / "tools/compare-protocols")
        self.assertEqual(len(re.findall(r"^\| +PMC \| +2( \| +[\d,]+){5} \|$", result.stdout, re.MULTILINE)), 4)
        self.assertRegex(result.stdout, r"PMC \| +2( \| +[\d,]+ of [\d,]+){3}")
        with opened(self, "protocols.html") as page:
            self.assertIn("PMC: Messages", page.text("#chart-1"))
            self.assertEqual([series["name"] for series in page.charts("chart-1")[1]["series"]], [*PROTOCOLS, "adaptive"])
        self.assertIn("image/png", ElementTree.parse(self.folder / "protocols.svg").find("{*}image").get("href"))


class Wire(ClusterTest):
    ROUNDS = 200

    def ledger(self, *options):
        return self.traffic(3, "--jit=off", *options, SCENES, "ledger", str(self.ROUNDS))

    def test_the_four_protocols_differ(self):
        lsi, lsu, esi, esu = (self.ledger(f"--protocol={protocol}") for protocol in PROTOCOLS)
        for lazy, eager in ((lsi, esi), (lsu, esu)):
            self.assertGreater(eager["messages"], lazy["messages"] + self.ROUNDS)
        for invalidate, update in ((lsi, lsu), (esi, esu)):
            self.assertLess(update["read_faults"], invalidate["read_faults"] - self.ROUNDS)
        self.assertGreater(esu["bytes"], esi["bytes"])

    def test_adaptive_is_the_default_and_updates_what_is_fetched_again(self):
        lsi, default = self.ledger("--protocol=lsi"), self.ledger()
        self.assertEqual(default["protocol"], "adaptive")
        self.assertLess(default["read_faults"], lsi["read_faults"] - self.ROUNDS)

    def test_adaptive_stops_updating_what_is_not_read(self):
        program = ["--jit=off", ROOT / "samples/disk/Jacobi.java", "240", "8", "100"]
        lsu, adaptive = (self.traffic(2, f"--protocol={protocol}", *program)["bytes"] for protocol in ("lsu", "adaptive"))
        self.assertLess(adaptive, lsu / 2)

    def test_interleaved_writers_send_a_tenth_of_the_messages_under_adaptive(self):
        program = [ROOT / "tests/bench/cluster/Interleaved.java", "200000", "40"]
        (expected, lsi), (result, adaptive) = (self.counted(2, f"--protocol={one}", *program) for one in ("lsi", "adaptive"))
        self.assertEqual(result.stdout, expected.stdout)
        self.assertGreater(adaptive["dsm"]["diffs"], 0)
        self.assertLess(adaptive["dsm"]["messages"], lsi["dsm"]["messages"] / 10)

    def test_only_a_master_directory_draws_node_0_into_the_workers_traffic(self):
        def sent_by_node_0(directory, rounds):
            options = ["--jit=off", "--trace=protocol", f"--directory={directory}"]
            return self.cluster(3, *options, SCENES, "between-workers", str(rounds)).stderr.count(" node=0 send ")

        self.assertLess(sent_by_node_0("home", 1001) - sent_by_node_0("home", 1), 200)
        self.assertGreater(sent_by_node_0("master", 1001) - sent_by_node_0("master", 1), 2000)

    def test_objects_and_locks_that_stay_on_their_node_cost_nothing(self):
        few, many = (self.traffic(2, "--jit=off", SCENES, "unshared", count) for count in ("1", "50000"))
        for key in ("messages", "shared_objects", "shared_locks"):
            self.assertLess(many[key], few[key] + 500, key)
        self.assertLess(many["metadata_bytes"], few["metadata_bytes"] + 50000)
