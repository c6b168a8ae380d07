"""Channels and services from the outside: their options, trace and totals, and the samples."""

import json
import re
import subprocess

from cluster_harness import ClusterTest
from harness import ROOT, VM

SIEVE = ROOT / "samples/channels/PrimeSieve.java"
ACCOUNTS = ROOT / "samples/channels/Accounts.java"
ALL_TO_ALL = ROOT / "tests/bench/channels/AllToAll.java"
DROPPED = ROOT / "tests/cli/cluster/DroppedChannels.java"
PRIMES = [number for number in range(2, 114) if all(number % divisor for divisor in range(2, number))]


class Channels(ClusterTest):
    def assert_primes(self, stdout):
        self.assertEqual([int(word) for word in stdout.split()], PRIMES)

    def test_the_sieve_runs_on_stock_java(self):
        jar = subprocess.check_output([VM, "classpath"], text=True).strip()
        self.assert_primes(self.vm("-Dferry.slots=2", "-cp", jar, SIEVE, "30", executable="java").stdout)

    def test_the_sieve_runs_under_every_scheme_with_and_without_the_cache(self):
        for scheme in ("distributed", "central", "explicit"):
            for cache in ("on", "off"):
                options = ["--slots=2", f"--translation={scheme}", f"--translation-cache={cache}"]
                result, stats = self.counted(3, *options, SIEVE, "30")
                self.assert_primes(result.stdout)
                self.assertEqual(stats["channels"]["cache_hits"] == 0, cache == "off")

    def test_the_trace_and_the_totals_agree_with_and_without_a_cluster(self):
        for command in (["run"], ["cluster", "-n", "3"]):
            lines = self.vm(*command, "--trace=channel", "--stats-file=stats.json", ACCOUNTS, "100").stderr.splitlines()
            totals = json.loads((self.folder / "stats.json").read_text())["channels"]
            pattern = r"\[channel\] [\d.]+s node=\d (\S+) address=\d:[\da-f]+ peer=\d"
            events = [re.fullmatch(pattern, line)[1] for line in lines]
            for event, key in (("open", "opened"), ("fault", "faults"), ("translate", "translations")):
                self.assertEqual(events.count(event), totals[key])
            self.assertEqual((totals["opened"], totals["sends"]), (101, 300))
            self.assertGreater(totals["faults"], 150)
            self.assertGreater(min(totals["swaps"], events.count("swap-out")), 100)

    def test_a_program_without_channels_has_no_such_totals(self):
        self.assertNotIn("channels", self.counted(2, ROOT / "samples/cluster/WhereAmI.java")[1])

    def test_a_central_table_takes_every_look_up_and_the_cache_all_but_the_first(self):
        def busiest(*options):
            return self.counted(4, *options, ALL_TO_ALL, "30", "5")[1]["channels"]["busiest_node_translations"]

        self.assertEqual(busiest(), 30)
        self.assertEqual(busiest("--translation=central"), 4 * 30)
        self.assertEqual(busiest("--translation=central", "--translation-cache=off"), 4 * 30 * 5)

    def test_a_hundred_thousand_services_fit_on_four_nodes_with_eight_slots(self):
        result, stats = self.counted(4, "--slots=8", "-Xmx256m", ACCOUNTS, "100000")
        self.assertEqual(result.stdout, f"100000 accounts hold {sum(range(100000))} cents\n")
        self.assertGreater(stats["channels"]["swaps"], 100000)

    def test_a_dropped_channel_lets_go_of_its_messages(self):
        for command in (["run"], ["cluster", "-n", "2"]):
            self.assertEqual(self.vm(*command, "-Xmx64m", DROPPED).stdout, "sent 400 MB\n")

    def test_wrong_options_are_refused(self):
        cluster = ["cluster", "-n", "2"]
        self.assert_refused(2, [*cluster, "--translation=dns", SIEVE], "distributed|central|explicit")
        self.assert_refused(2, [*cluster, "--translation-cache=maybe", SIEVE], "on|off")
        self.assert_refused(2, [*cluster, "-Dferry.slots=few", SIEVE], "ferry.slots")
        self.assert_refused(2, ["run", "--slots=0", SIEVE], "--slots")
