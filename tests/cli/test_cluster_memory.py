"""vm cluster: a node with no room for what another node has made."""

from cluster_harness import PROTOCOLS, SCENES, ClusterTest
from harness import VM

SHORTAGE = SCENES.with_name("Shortage.java")
LOADS = ["field", "static", "element", "volatile", "handle", "reflection", "Array.get", "arraycopy", "clone"]


class NoRoom(ClusterTest):
    def lines(self, scene, *options):
        return self.cluster(3, "-Xmx32m", *options, SHORTAGE, scene).stdout.splitlines()

    def test_only_the_load_of_the_reference_throws(self):
        expected = [f"{load}: no room" for load in LOADS]
        expected += ["neighbours: [first, 0, before, after, 0]", "with room: 7 true"]
        for options in (["--jit=off"], ["--jit-force=Shortage*", "--gc=semispace"], ["--paper"]):
            with self.subTest(options):
                self.assertEqual(self.lines("loads", *options), expected)

    def test_compiled_code_throws_where_the_interpreter_would(self):
        for option in ("--jit=blocking", "--jit=quick", "--jit-force=Shortage.sum"):
            with self.subTest(option):
                self.assertEqual(self.lines("compiled", option), ["without: 600", "with: no room"])

    def test_no_write_is_lost_under_any_protocol(self):
        for protocol in [*PROTOCOLS, "adaptive"]:
            with self.subTest(protocol):
                self.assertEqual(self.lines("writes", f"--protocol={protocol}"), ["kept: [40, 7, true, replaced]"])

    def test_a_thread_goes_on_after_small_objects_have_filled_the_heap(self):
        self.assertEqual(self.lines("smallObjects"), ["full: no room", "with room: 200000"])

    def test_messages_and_arguments(self):
        expected = ["message: no room", "next message: small", "passed on: 7", "service: java.lang.OutOfMemoryError"]
        self.assertEqual(self.lines("parcels"), [*expected, "argument: no room"])

    def test_a_thread_starts_though_its_fields_find_no_room(self):
        self.assertEqual(self.lines("threads"), ["reader: java.lang.OutOfMemoryError"])

    def test_running_out_of_channel_addresses(self):
        self.assertEqual(self.lines("addresses"), ["reserve: no room"])


class NoThreads(ClusterTest):
    def lines(self, scene, *options):
        """With 128 GB of address space for each node. A thread's stacks take four times the size that it asks for."""
        limited = ["-c", f'ulimit -v {128 << 20} && exec "$0" "$@"', VM, "cluster", "-n", "2", "-Xmx32m", *options]
        return self.vm(*limited, SHORTAGE, scene, executable="/bin/sh").stdout.splitlines()

    def test_the_starter_gets_the_error(self):
        self.assertEqual(self.lines("stacks"), ["start: no room", "afterwards: NEW false"] * 2)

    def test_a_service_fails_with_the_error(self):
        self.assertEqual(self.lines("slots", "-Xss1g"), ["threads: no room", "java.lang.OutOfMemoryError"])


class HugeArrays(ClusterTest):
    def test_nine_million_references_move_as_one_unit(self):
        self.assertEqual(self.cluster(2, "-Xmx256m", "--paper", SHORTAGE, "hugeArray").stdout, "same last\n")
