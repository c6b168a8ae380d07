"""What a relay between two nodes on loopback sees, and what becomes of the job if it changes a byte."""

import contextlib
import json
import select
import socket
import threading

from vm_jobs import HANG_SECONDS, PROGRAM, VM, VmJobTest

MARKER = "a-text-that-only-the-nodes-may-read"
SECRET, PORT = 4, 7  # Among the words of a ticket.
TO_NODE_0, FROM_NODE_0 = range(2)


class Relay(threading.Thread):
    """Passes one connection on to a port. `change` is the direction and the offset of a byte to alter."""

    def __init__(self, port, change=None):
        super().__init__(daemon=True)
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.port = self.listener.getsockname()[1]
        self.target = port
        self.change = change
        self.seen = [bytearray(), bytearray()]
        self.start()

    def run(self):
        with self.listener, self.listener.accept()[0] as worker, socket.create_connection(("127.0.0.1", self.target)) as master:
            ends = [worker, master]
            for end in ends:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            with contextlib.suppress(ConnectionError):
                while all(self.pass_on(ends, ends.index(end)) for end in select.select(ends, [], [])[0]):
                    pass

    def pass_on(self, ends, direction):
        data = bytearray(ends[direction].recv(65536))
        start = len(self.seen[direction])
        self.seen[direction] += data
        if self.change and self.change[0] == direction and start <= self.change[1] < start + len(data):
            data[self.change[1] - start] ^= 0x80
        ends[1 - direction].sendall(data)
        return bool(data)


class Encryption(VmJobTest):
    def start_worker(self, ticket, *words):
        """It has a home of its own, where it finds this ticket."""
        home = self.folder / "worker"
        path = home / self.ticket.relative_to(self.folder)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(" ".join(ticket) + "\n")
        return self.task(1, 2, *words, hosts=2, HOME=str(home))

    def relayed(self, *options, change=None):
        """Returns how both nodes ended, and the bytes of both directions."""
        words = [*options, PROGRAM, "share", MARKER]
        master = self.task(0, 2, *words, hosts=2)
        ticket = self.ticket_words()
        relay = Relay(int(ticket[PORT]), change)
        ticket[PORT] = str(relay.port)
        worker = self.start_worker(ticket, *words)
        endings = self.ending_of(master), self.ending_of(worker)
        relay.join(HANG_SECONDS)
        return *endings, b"".join(relay.seen)

    def test_nothing_can_be_read_on_the_wire_unless_plaintext_is_chosen(self):
        for options in ([], ["--plaintext"]):
            with self.subTest(options):
                master, worker, wire = self.relayed(*options)
                self.assertEqual((master, worker), ((0, "same\n", ""), (0, "", "")))
                # The host's name is part of the rendezvous.
                for text in (MARKER, "java/lang/Thread", f'"{socket.gethostname()}"'):
                    self.assertEqual(text.encode() in wire, bool(options), text)

    def test_the_stats_count_what_the_relay_sees(self):
        _, _, wire = self.relayed("--stats-file=stats.json")
        counted = json.loads((self.folder / "stats.json").read_text())["dsm"]["wire_bytes"]
        # The rendezvous comes before the count, and the worker's report after it.
        self.assertTrue(0.98 * len(wire) < counted < len(wire), (counted, len(wire)))

    def test_a_changed_byte_ends_the_job_and_is_named_by_the_node_that_gets_it(self):
        for direction, sender in [(FROM_NODE_0, 0), (TO_NODE_0, 1)]:
            with self.subTest(sender=sender):
                *endings, _ = self.relayed(change=(direction, 500_000))
                self.assertEqual([ending[:2] for ending in endings], [(1, "")] * 2)
                self.assertRegex(endings[1 - sender][2], rf"\Avm: node {sender} .* changed on the way; the job ends\n\Z")

    def test_a_worker_with_another_secret_or_choice_is_refused_and_the_right_one_gets_in(self):
        words = [PROGRAM, "share", MARKER]
        master = self.task(0, 2, *words, hosts=2)
        ticket = self.ticket_words()
        guessed = [*ticket[:SECRET], "0" * 64, *ticket[SECRET + 1 :]]
        self.assertIn("not a node of this job", self.ending_of(self.start_worker(guessed, *words))[2])
        self.assertIn("to all nodes or to none", self.ending_of(self.start_worker(ticket, "--plaintext", *words))[2])
        self.assertEqual(self.ending_of(self.start_worker(ticket, *words))[0], 0)
        self.assertEqual(self.ending_of(master), (0, "same\n", ""))

    def test_vm_run_does_not_load_tls(self):
        _, _, loaded = self.ending_of(self.launch("LD_DEBUG=files", VM, "run", "--version"))
        self.assertIn("libjava.so", loaded)
        self.assertNotRegex(loaded, "libssl|libcrypto")
