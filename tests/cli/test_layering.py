"""The check of includes tells good ones from bad, under the rule of this build."""

import sys
import unittest
from pathlib import Path

from harness import ROOT, VM

sys.path.append(str(ROOT / "tools/checks"))
import layering

LAYERS = layering.Layers((VM.parents[1] / "layers.txt").read_text())


class Layering(unittest.TestCase):
    def test_includes_that_point_down_are_allowed(self):
        for file, header in [
            ("jit/ir/a.cpp", '"vm/objects/class.h"'),
            ("jit/backend/a.cpp", "<llvm/IR/Module.h>"),
            ("gc/base/a.cpp", "<vector>"),
            ("vm/heap/a.cpp", '"vm/loading/loader.h"'),
        ]:
            self.assertTrue(LAYERS.allows(Path(file), header), (file, header))

    def test_others_are_not(self):
        for file, header in [
            ("gc/plan/a.cpp", '"vm/support/events.h"'),
            ("vm/runtime/a.cpp", "<vm/interpreter/decoder.h>"),
            ("vm/heap/a.h", '"vm/loading/loader.h"'),
            ("vm/verifier/a.cpp", '"vm/objects/class.h"'),
            ("stdlib/a.cpp", '"jit/ir/graph.h"'),
            ("dsm/protocol/a.cpp", '"dsm/transport/mesh.h"'),
            ("tools/cli/a.cpp", "<llvm/IR/Module.h>"),
            ("gc/base/a.cpp", '"../plan/plan.h"'),
        ]:
            self.assertFalse(LAYERS.allows(Path(file), header), (file, header))

    def test_the_four_parts_in_the_middle_never_see_each_other(self):
        parts = {"jit", "dsm", "hwbridge", "stdlib"}
        for folder, visible in LAYERS.visible.items():
            if folder.split("/")[0] != "tools":
                self.assertLessEqual(parts & {other.split("/")[0] for other in visible}, {folder.split("/")[0]}, folder)

    def test_an_undeclared_or_crowded_folder_is_a_fault(self):
        self.assertIn("lies in no folder", layering.find_faults([Path("vm/new/a.cpp")], LAYERS)[0])
        notes = [Path(f"vm/heap/{number}.txt") for number in range(41)]
        self.assertEqual(layering.find_faults(notes[:40], LAYERS), [])
        self.assertIn("more than 40 files", layering.find_faults(notes, LAYERS)[0])
