"""What the tests of mapping, `vm ctl` and `vm manager` share. Each test has a folder of sockets of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import HANG_SECONDS, ROOT, HardwareTest

STEERED = ROOT / "tests/cli/mapping/Steered.java"
KERNELS = ROOT / "tests/kernels"
STRANGER = r"""import os, pwd, socket, sys
os.setuid(pwd.getpwnam("nobody").pw_uid)
peer = socket.socket(socket.AF_UNIX)
try:
    peer.connect(sys.argv[1])
    peer.sendall(b"ferry-1\t%s\n" % sys.argv[2].encode())
    print(peer.recv(4096).decode() or "hung up")
except PermissionError:
    print("PermissionError")
except ConnectionError:
    print("hung up")
"""


class SteeringTest(HardwareTest):
    def setUp(self):
        super().setUp()
        self.sockets = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="ferry-"))) / "ferry"
        self.environment["XDG_RUNTIME_DIR"] = str(self.sockets.parent)

    def steered(self, options, *commands):
        """Returns the answers, what the VM said, and the hardware's totals."""
        result, stats = self.run_with_stats(*options, STEERED, *commands)
        return result.stdout.splitlines(), result.stderr, stats["hw"]

    def live(self, *options):
        """A VM that takes its commands from `tell`."""
        return self.start("run", "--jit=off", f"--kernel-path={KERNELS}", *options, STEERED)

    def tell(self, process, *commands):
        for command in commands:
            process.stdin.write(command + "\n")
            process.stdin.flush()
            self.assertEqual(process.stdout.readline(), "ok\n")

    def end(self, process):
        """Returns what the VM said."""
        result = self.finish(process)
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stderr

    def ctl(self, process, *words):
        return self.vm("ctl", str(process.pid), *words).stdout

    def ask_as_another_user(self, path, request):
        """Returns the reply, or why there is none."""
        if os.geteuid() != 0:
            self.skipTest("only root can act as another user")
        return subprocess.check_output([sys.executable, "-c", STRANGER, path, request], text=True).strip()

    def counter(self, process, implementation, name="calls"):
        return int(re.search(rf"^  {re.escape(implementation)}:.*? {name}=(\d+)", self.ctl(process), re.MULTILINE)[1])

    def eventually(self, condition):
        deadline = time.monotonic() + HANG_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def variant(self, name, prefix=""):
        """The kernel `total` under another name."""
        shutil.copytree(KERNELS / "total", self.folder / name)
        self.write(f"{name}/kernel.toml", prefix + (KERNELS / "total/kernel.toml").read_text())
        return name

    def totals(self, file):
        return json.loads((self.folder / file).read_text())["hw"]


def places(trace):
    """For each call in a trace: the kernel, or `java`."""
    calls = re.findall(r"^\[hw\].* call .*? on=(\w+)(?: kernel=(\S+))?", trace, re.MULTILINE)
    return ["java" if side == "host" else kernel for side, kernel in calls]
