"""What an operation on a contended object costs in messages, as the difference between two lengths of a run."""

from cluster_harness import SCENES, ClusterTest

PROGRAM = SCENES.with_name("Operations.java")
SHORT = 500
# Warming up differs from run to run, and so does the number of waits that are long enough to show.
SLACK = 0.25
# Of the two barriers that make two nodes take turns.
TURNS = 4


class Delegation(ClusterTest):
    def messages_per_round(self, operation, answer, nodes=2, threads=1, more=3500):
        messages = []
        for rounds in (SHORT, SHORT + more):
            result, stats = self.counted(nodes, PROGRAM, operation, str(rounds), str(threads))
            self.assertEqual(result.stdout.split(), [str(each) for each in answer(rounds)])
            messages.append(stats["dsm"]["messages"])
        return (messages[1] - messages[0]) / more

    def test_a_barrier_costs_each_worker_one_round_trip_for_all_its_threads(self):
        answers = {"barrier": lambda rounds: [0], "phaser": lambda rounds: [rounds], "latch": lambda rounds: [0]}
        for operation, answer in answers.items():
            for nodes, threads in ((2, 1), (3, 3)):
                with self.subTest(operation=operation, nodes=nodes):
                    cost = self.messages_per_round(operation, answer, nodes, threads)
                    self.assertLess(cost / (nodes - 1), 2 + SLACK * threads)

    def test_a_barrier_made_of_wait_and_notify_costs_a_thread_one_round_trip(self):
        self.assertLess(self.messages_per_round("monitor", lambda rounds: [rounds], nodes=3), 2 * (2 + SLACK))

    def test_an_atomic_a_merge_or_a_synchronized_method_costs_one_round_trip(self):
        for operation in ("increment", "compare", "element", "reference", "merge", "synchronized"):
            with self.subTest(operation=operation):
                self.assertLess(self.messages_per_round(operation, lambda rounds: [2 * rounds]), TURNS + 2 + SLACK)

    def test_a_log_line_costs_one_round_trip(self):
        cost = self.messages_per_round("println", lambda rounds: [*range(2 * rounds), 0])
        self.assertLess(cost, TURNS + 2 + SLACK)

    def test_an_item_costs_a_round_trip_for_each_end_that_is_not_on_the_queues_node(self):
        for operation in ("array-queue", "linked-queue"):
            for nodes in (2, 3):
                with self.subTest(operation=operation, nodes=nodes):
                    cost = self.messages_per_round(operation, lambda rounds: [sum(range(rounds))], nodes)
                    self.assertLess(cost, (nodes - 1) * (2 + SLACK))

    def test_items_that_can_move_in_bursts_cost_less_than_a_round_trip(self):
        self.assertLess(self.messages_per_round("long-queue", lambda rounds: [sum(range(rounds))], more=20000), 1.5)

    def test_a_barrier_brings_the_rows_that_were_read_after_earlier_ones(self):
        # Each of the two rows would cost a fault, of two messages.
        self.assertLess(self.messages_per_round("rows", lambda rounds: [rounds]), 2 + 1)

    def test_what_one_node_writes_alone_or_all_only_read_stays_there(self):
        self.assertLess(self.messages_per_round("alone", lambda rounds: [400 + rounds]), SLACK)

    def test_the_fixed_protocols_move_only_data(self):
        for option in ("--protocol=lsu", "--paper"):
            self.assertEqual(self.traffic(2, option, PROGRAM, "barrier", "200", "1")["delegated_calls"], 0)
