"""Which threads move, and where new ones start."""

import os
import unittest

from cluster_harness import SCENES, ClusterTest

MOVES = SCENES.with_name("Moves.java")


class Merging(ClusterTest):
    def test_threads_that_take_turns_end_on_one_node(self):
        result, stats = self.counted(2, "--trace=protocol", MOVES, "turns", "30000")
        self.assertEqual(result.stdout, "60000\n")
        self.assertRegex(result.stderr, r"node=1 migrated thread=\d+ destination=0 reason=network method=\S+")
        dsm = stats["dsm"]
        self.assertGreaterEqual(dsm["migrations"], dsm["migrations_to_data"])
        self.assertGreaterEqual(dsm["migrations_to_data"], 1)
        # On two nodes, each turn would ask for the token.
        self.assertLess(dsm["token_requests"], 20000)
        self.assertEqual(dsm["threads_per_node"], [2, 1])
        self.assertEqual([seconds > 0 for seconds in dsm["cpu_seconds_per_node"]], [True, True])

    def test_later_threads_start_where_the_others_went(self):
        result, stats = self.counted(2, MOVES, "pairs", "3000")
        self.assertEqual(result.stdout, "60000\n")
        self.assertLess(stats["dsm"]["threads_per_node"][1], 6)

    def test_a_thread_stays_if_the_program_has_placed_it_or_asked_for_its_node(self):
        for scene in ("placed", "asked"):
            result, stats = self.counted(2, MOVES, scene, "2000")
            self.assertEqual((result.stdout, stats["dsm"]["migrations"]), ("4000\n", 0), scene)

    def test_the_paper_s_settings_and_the_option_turn_it_off(self):
        for option in ("--migration=off", "--paper", "--protocol=lsi"):
            self.assertEqual(self.traffic(2, option, MOVES, "turns", "2000")["migrations"], 0, option)

    def test_a_fixed_protocol_may_have_it(self):
        self.assertGreater(self.traffic(2, "--protocol=esu", "--migration=on", MOVES, "turns", "10000")["migrations"], 0)

    def test_options_that_contradict_it_are_refused(self):
        for options in (["--migration=off", "--migration-stress=1"], ["--migration=on", "--platform=xd1"]):
            self.assertIn("migrat", self.cluster(2, *options, MOVES, "turns", "1", status=2).stderr)


class Spreading(ClusterTest):
    @unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "each node needs a core")
    def test_an_idle_node_takes_work_back(self):
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, sorted(cores)[:2])
        dsm = self.traffic(2, "--pin", MOVES, "phases", "10000")
        self.assertGreaterEqual(dsm["migrations_to_data"], 1)
        self.assertGreaterEqual(dsm["migrations_to_idle_nodes"], 1)


class Placement(ClusterTest):
    def test_an_idle_timer_does_not_take_a_node_s_turn(self):
        self.assertEqual(self.traffic(2, MOVES, "timer", "1")["threads_per_node"], [1, 2])

    def test_a_pool_of_idle_threads_is_spread_evenly(self):
        self.assertEqual(self.traffic(3, MOVES, "timer", "6")["threads_per_node"], [3, 3, 2])
