"""`vm manager`, and a board's plug-in that is built outside the tree."""

import re
import socket
import subprocess

from harness import VM
from steering import KERNELS, STEERED, SteeringTest

BOARD = (KERNELS / "board-plugin/board.c").read_text()
SCALE = """schema = 1
signature = "int (int[] in, int[] out, int factor)"
registers = [{ offset = 0x18, value = "factor" }, { offset = 0x1c, value = "in.length" }]
result = { offset = 0x10 }

[plugin]
library = "../board.so"
timeout_ms = 2000
banks = [{ bank = 0, array = "in", direction = "in" }, { bank = 1, array = "out", direction = "out" }]
"""
# All that a plug-in knew of version 1, so that it does not depend on today's header.
VERSION_1 = """#include <stddef.h>
#include <stdint.h>
struct Call { size_t size; void* host; const uint64_t* values; uint64_t budget, result, cycles; };
static void* open(const void* kernel, char* error, size_t bytes) { return error; }
static void run(void* instance, struct Call* call) { call->result = call->values[0] * (call->values[0] + 1) / 2; }
static void close(void* instance) {}
static struct { size_t size; uint32_t version; const char* name; void *open, *run, *close, *beyond[20]; } device =
    {48, 1, "old", open, run, close, {close, close, close, close}};
void* ferry_device(void) { return &device; }
"""


class ManagerTest(SteeringTest):
    def manager(self, *devices, idle_ms=3_600_000):
        tables = "".join(f'[[device]]\nname = "card{number}"\n{text}\n' for number, text in enumerate(devices))
        self.write("devices.toml", f"schema = 1\nidle_ms = {idle_ms}\n{tables}")
        process = self.start("manager", "devices.toml")
        self.assertIn("listens", process.stderr.readline())
        return process

    def status(self):
        return self.vm("manager", "status").stdout

    def client(self, kernel, *options):
        return self.live("--platform=htx", f"--map=Steered.total={kernel}", *options)


class Sharing(ManagerTest):
    def test_eight_processes_share_six_slots(self):
        self.manager('platform = "htx"')
        kernels = [self.variant(f"k{number % 6}") if number < 6 else f"k{number % 6}" for number in range(8)]
        clients = [self.client(kernel, f"--stats-file={number}.json") for number, kernel in enumerate(kernels)]
        for client in clients:
            self.tell(client, "call total 1000 50")
        self.assertEqual(re.findall(r"held by (\d+)", self.status()), [str(client.pid) for client in clients[:6]])
        self.assertIn("clients: 8", self.status())

        # The last two want the kernels that the first two leave behind.
        clients[0].kill()
        self.end(clients[1])
        self.eventually(lambda: "clients: 6" in self.status())
        for client in reversed(clients[6:]):
            self.eventually(lambda: self.tell(client, "call total 1000") or self.counter(client, kernels[clients.index(client)]) > 0)
        self.assertIn("reconfigurations: 6\n", self.status())
        said = [self.end(client) for client in clients[2:]]
        self.assertEqual(["no slot is free" in text for text in said], [False] * 4 + [True] * 2)
        totals = [self.totals(f"{number}.json") for number in range(2, 8)]
        self.assertEqual([each["reconfigurations"] for each in totals], [1] * 4 + [0] * 2)
        self.assertEqual((totals[0]["kernel_calls"], totals[0]["manager_requests"]), (50, 2))
        self.assertEqual({each["fpga_memory_share_bytes"] for each in totals}, {(128 << 20) // 12})

    def test_eight_busy_processes_load_one_kernel_at_most_once_into_each_slot(self):
        self.manager('platform = "htx"', idle_ms=5)
        options = ["run", "--jit=off", "--platform=htx", f"--map=Steered.total={KERNELS}/total"]
        clients = [self.start(*options, f"--stats-file={number}.json", STEERED) for number in range(8)]
        for client in clients:
            self.tell(client, "call again 9")
        for client in clients:
            self.tell(client, "forever")
        for client in clients:
            self.tell(client, "await")
        for client in clients:
            self.eventually(lambda: self.counter(client, "total") > 0)
            self.end(client)
        loads = sum(self.totals(f"{number}.json")["reconfigurations"] for number in range(8))
        self.assertIn(loads, range(1, 7))
        self.assertIn(f"reconfigurations: {loads}\n", self.status())

    def test_an_idle_slot_goes_back_and_keeps_its_kernel(self):
        self.manager('platform = "xd1"\nshare_mib = 16', idle_ms=20)
        first = self.client("total")
        self.tell(first, "call total 9")
        self.eventually(lambda: "slot 0: total, free" in self.status())
        _, _, totals = self.steered(["--map=Steered.total=total", "--prefer=Steered.total:0"], "call total 9 3")
        self.assertEqual([totals[key] for key in ("kernel_calls", "reconfigurations", "fpga_memory_share_bytes")], [3, 0, 0])

    def test_clients_outlive_a_killed_manager_and_join_the_next(self):
        manager = self.manager('platform = "xd1"', idle_ms=50)
        clients = [self.client("total"), self.client("total")]
        for client in clients:
            self.tell(client, "forever", "await")
        manager.kill()
        manager.wait()
        for client in clients:
            while "has gone; until" not in (line := client.stderr.readline()):
                self.assertIn("warning", line)
            self.tell(client, "await")
        self.assert_refused(1, ["manager", "status"], "stale socket")
        _, said, totals = self.steered(["--map=Steered.total=total"], "call total 9")
        self.assertIn("is stale", said)
        self.assertEqual(totals["kernel_calls"], 1)

        self.manager('platform = "xd1"')
        self.eventually(lambda: re.search("clients: 2.*held by", self.status(), re.DOTALL))
        for client in clients:
            self.end(client)

    def test_only_a_shared_manager_serves_other_users(self):
        self.assert_refused(2, ["manager", "--platform=xd1", "--shared"], "--socket")
        self.sockets.parent.chmod(0o755)
        private, shared = (self.sockets.parent / name for name in ("private", "shared"))
        for options in ([f"--socket={private}"], [f"--socket={shared}", "--shared"]):
            self.assertIn("listens", self.start("manager", "--platform=xd1", *options).stderr.readline())
        client = self.client("total", f"--manager={shared}")
        self.tell(client, "forever", "await")

        self.assertEqual(self.ask_as_another_user(private, "status"), "PermissionError")
        private.chmod(0o666)
        self.assertEqual(self.ask_as_another_user(private, "status"), "hung up")
        self.assertRegex(self.ask_as_another_user(shared, "join\t100"), "^ferry-1\tok\t100\t")
        self.assertIn("slot 0: total", self.ask_as_another_user(shared, "status"))
        self.assertIn("not granted to this client", self.ask_as_another_user(shared, "release\t0"))
        self.end(client)

    def test_the_list_of_devices_may_be_saved_in_many_ways(self):
        text = 'schema = 1\n[[device]]\nname = "émulé"\nplatform = "htx"\nmemory_mib = 1024\n'
        for saved in (
            "\ufeff" + text.replace("\n", "\r\n"),
            text.replace("\n", "  # größe\n\n\t").replace(" = ", "\t=\t"),
            text.replace('"', "'").replace("1024", "1_024").rstrip(),
        ):
            manager = self.start("manager", self.write("mes cartes é.toml", saved))
            self.assertIn("listens", manager.stderr.readline())
            self.assertRegex(self.status(), "émulé .* of 1024 MiB")
            manager.terminate()
            manager.wait()
        for saved, *words in [
            (text.encode("utf-16"), "save it as UTF-8"),
            (text.encode("cp1252"), "devices.toml:", "utf-8"),
            (text.replace('"htx"', "“htx”"), "devices.toml:4:", "curly quotes"),
            (text.replace("name ", "name\u00a0"), "devices.toml:3:", "00A0"),
            (text.replace("1024", '"1024"'), "devices.toml:5:", "without quotes"),
            (text.replace("émulé", ""), "devices.toml:3:", "`name` is empty"),
        ]:
            self.write("devices.toml", saved)
            self.assert_refused(1, ["manager", "devices.toml"], *words)

    def test_bad_input_harms_nobody(self):
        for device, *words in [
            ('platform = "htz"', "devices.toml:4:", "htx"),
            ('platform = "htx"\nslot = 2', "devices.toml:5:", "did you mean `slots`?"),
            ('plugin = "none.so"', "devices.toml:4:", "none.so"),
            ("", "either a `platform`"),
        ]:
            self.write("devices.toml", f'schema = 1\n[[device]]\nname = "card"\n{device}\n')
            self.assert_refused(1, ["manager", "devices.toml"], *words)
        self.assert_refused(2, ["manager"], "--platform")
        self.assert_refused(1, ["manager", "--platform=htx", "--socket=devices.toml"], "is no socket")
        self.assert_refused(1, ["run", "--manager=nowhere", STEERED], "no manager listens")

        manager = self.manager('platform = "xd1"')
        self.assert_refused(1, ["manager", "--platform=htx"], "already listens")
        client = self.client("total")
        self.tell(client, "call total 9")
        with socket.socket(socket.AF_UNIX) as peer:
            peer.connect(str(self.sockets / "manager"))
            for message in ("hello", "ferry-1\tjoin\tlots", "ferry-1\trelease\t0", "ferry-1\tfailed\t99", "ferry-1\tacquire"):
                peer.sendall(message.encode() + b"\n")
                self.assertIn(b"\terror\t", peer.recv(4096))
        self.assertIn(f"held by {client.pid}", self.status())
        self.end(client)
        manager.terminate()
        manager.wait()
        self.assertEqual(list(self.sockets.iterdir()), [])


class Plugins(ManagerTest):
    SCALED = ["--platform=htx", "--map=Steered.scale=scale"]

    def build_board(self, source=BOARD, *options):
        self.write("board.c", source)
        self.write("scale/kernel.toml", SCALE)
        command = ["cc", "-shared", "-fPIC", "-I", VM.parents[1] / "include", *options, "board.c", "-o", "board.so"]
        subprocess.run(command, cwd=self.folder, check=True)

    def test_dma_reads_a_large_array_where_it_lies(self):
        self.build_board()
        _, said, totals = self.steered([*self.SCALED, "--gc-stress=50"], "scale 100000 3", "scale 10 -7", "scale 300000 3")
        self.assertEqual([totals[key] for key in ("kernel_calls", "dma_bytes_in_place", "dma_bytes_copied")], [2, 400_000, 40])
        self.assertEqual((totals["link_bytes"], said.count("programming")), (800_080, 1))
        self.assertIn("1200000 bytes do not fit the 1048576 of bank 0", said)
        self.build_board(BOARD, "-DOWN_BUFFERS")
        self.assertEqual(self.steered(self.SCALED, "scale 100000 3")[2]["kernel_calls"], 1)

    def test_without_a_daemon_a_broken_or_hung_board_is_recovered(self):
        self.build_board()
        _, said, totals = self.steered(self.SCALED, "scale 9 -1", "scale 9 2", "scale 9 -2", "scale 9 2")
        self.assertEqual([totals[key] for key in ("kernel_calls", "device_errors", "reconfigurations")], [2, 2, 3])
        self.assertIn("an error in `poll`; the device board.so has been recovered", said)
        self.assertIn("still busy in `poll`", said)

    def test_a_board_that_cannot_be_recovered_leaves_the_pool(self):
        self.build_board()
        self.manager('plugin = "board.so"\naddress = "doomed"', 'plugin = "board.so"\naddress = "sound"')
        commands = ["scale 9 2", "scale 9 -1", "scale 9 2", "call total 9"]
        _, said, totals = self.steered([*self.SCALED, "--map=Steered.total=total"], *commands)
        self.assertIn("card0 could not be recovered, and is out of the pool", said)
        self.assertIn("total: no device in the pool can run it", said)
        self.assertEqual((totals["kernel_calls"], totals["fallbacks"]), (2, 2))
        self.assertRegex(self.status(), r"(?s)card0 \(Example board\): out of the pool.*card1.*in the pool.*slot 0: scale")
        self.write("other/kernel.toml", SCALE)
        self.assertIn("no device in the pool", self.steered(["--map=Steered.scale=other"], "scale 9 2")[1])

    def test_a_plugin_of_version_1_still_works(self):
        self.build_board(VERSION_1)
        manifest = 'schema = 1\nsignature = "long (int[] data)"\nplugin.library = "../board.so"\n'
        self.write("old/kernel.toml", manifest + 'registers = [{ offset = 16, value = "data.length" }]\n')
        self.assertEqual(self.steered(["--map=Steered.total=old"], "call total 9")[2]["kernel_calls"], 1)

    def test_a_wrong_plugin_is_refused_by_name(self):
        program = self.live("--platform=htx")
        self.write("devices.toml", 'schema = 1\n[[device]]\nname = "card"\nplugin = "board.so"\n')
        for old, new, word in [
            (".version = FERRY_DEVICE_VERSION", ".version = 3", "is for version 3"),
            ("ferry_device(void)", "ferry_devise(void)", "no ferry_device()"),
            (".poll = poll,", "", "`poll`"),
            ("return calloc(", "extern void* vendor_open(int, int); return vendor_open(", "vendor_open"),
        ]:
            self.build_board(BOARD.replace(old, new))
            self.assert_refused(1, ["run", *self.SCALED, STEERED], "board.so", word)
            self.assert_refused(1, ["manager", "devices.toml"], "board.so", word)
        self.tell(program, "scale 9 2")
        self.assert_refused(1, ["ctl", str(program.pid), "select", "Steered.scale", "scale"], "vendor_open")
        self.tell(program, "scale 9 2")
        self.end(program)
