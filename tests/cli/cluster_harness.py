"""What the tests of vm cluster share."""

import json
import os
import select
from pathlib import Path

from harness import HANG_SECONDS, ROOT, VmTest

SCENES = ROOT / "tests/cli/cluster/Scenes.java"
PROTOCOLS = ["lsi", "lsu", "esi", "esu"]


class ClusterTest(VmTest):
    def setUp(self):
        super().setUp()
        # Compiled sources are named by content, so these tests can share them.
        shared = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ferry/sources-1"
        shared.mkdir(parents=True, exist_ok=True)
        (self.cache / "ferry").mkdir(parents=True)
        (self.cache / "ferry/sources-1").symlink_to(shared)
        self.environment["CLASSPATH"] = str(SCENES.parent)

    def cluster(self, nodes, *arguments, **options):
        return self.vm("cluster", "-n", str(nodes), *arguments, **options)

    def counted(self, nodes, *arguments):
        """A run and its stats."""
        result = self.cluster(nodes, "--stats-file=stats.json", *arguments)
        return result, json.loads((self.folder / "stats.json").read_text())

    def traffic(self, nodes, *arguments):
        return self.counted(nodes, *arguments)[1]["dsm"]

    def next_line(self, stream):
        self.assertTrue(select.select([stream], [], [], HANG_SECONDS)[0], "nothing was printed")
        return stream.readline()
