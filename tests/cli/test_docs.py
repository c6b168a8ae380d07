"""The manual: its walk-throughs run and print what they show, and its links and paths lead somewhere."""

import os
import re
import shutil
import signal
import subprocess
import unittest

import manual
from harness import HANG_SECONDS, JDK, ROOT, VM, HardwareTest

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md")), *sorted(ROOT.glob("samples/**/*.md"))]
WALK_THROUGHS = [ROOT / "README.md", DOCS / "generation.md", *sorted(DOCS.glob("tutorials/*.md")), *sorted(DOCS.glob("extending/*.md"))]
SOURCE_FOLDERS = "gc|vm|jit|dsm|hwbridge|stdlib|tools|tests|samples|docs|cmake|packaging"
SCAFFOLD_MARK = "  // The computation goes here.\n"
BUILD = VM.parents[1]


class WalkThroughs(HardwareTest):
    """Each page is followed in a stand-in for a fresh checkout, whose tools/vm has nothing left to build."""

    def follow(self, page):
        self.checkout = self.folder / "ferry"
        shutil.copytree(ROOT / "samples", self.checkout / "samples")
        (self.checkout / "build").symlink_to(BUILD)
        (self.checkout / "tools").mkdir()
        (self.checkout / "tools/vm").symlink_to(VM)
        self.environment["PATH"] = f"{JDK / 'bin'}:{self.environment['PATH']}"

        output = None
        for block in manual.blocks(page):
            place = f"{page.relative_to(ROOT)}:{block.line}"
            if "not-run" in block.words:
                output = None
            elif block.language == "sh":
                output = self.run_commands(block, place)
            elif block.language == "text":
                self.assertIsNotNone(output, f"{place} follows no command")
                missing = manual.first_missing(block, output)
                self.assertIsNone(missing, f"{place} shows a line that was not printed:\n{output[-6000:]}")
            else:
                self.assertIn("file", block.words, f"{place} is neither run nor saved")
                self.edit(block, place)
        self.compile_edited_sources()

    def run_commands(self, block, place):
        # This test is part of tools/test.
        commands = re.sub(r"(?m)^tools/test\b.*$", "", block.text)
        with subprocess.Popen(
            ["bash", "-e", "-o", "pipefail", "-c", commands],
            cwd=self.checkout,
            env=self.environment,
            encoding="utf-8",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as shell:
            try:
                output = shell.communicate(timeout=HANG_SECONDS)[0]
            except BaseException:
                os.killpg(shell.pid, signal.SIGKILL)
                raise
        self.assertEqual(shell.returncode, 0, f"{place} failed:\n{output[-6000:]}")
        if "warns" not in block.words:
            self.assertNotIn("warning:", output, place)
        return output

    def edit(self, block, place):
        name = block.words["file"]
        file = self.checkout / name
        if block.language == "diff":
            before, after = manual.sides(block)
            text = (file if file.exists() else ROOT / name).read_text()
            self.assertEqual(text.count(before), 1, f"{place} does not apply to {name}")
            text = text.replace(before, after)
        elif "fills" in block.words:
            head, mark, rest = file.read_text().partition(SCAFFOLD_MARK)
            self.assertTrue(mark, f"{place}: {name} has no place to fill")
            text = head + block.text + rest.splitlines(keepends=True)[-1]
        else:
            text = block.text
        self.write(file, text)

    def compile_edited_sources(self):
        """Changes to Ferry itself are only compiled, since linking them would take a second build."""
        if sources := sorted(self.checkout.rglob("*.cpp")):
            compiler = re.findall(r"^CMAKE_CXX_COMPILER:\w+=(.*)$", (BUILD / "CMakeCache.txt").read_text(), re.MULTILINE)[0]
            self.vm("-std=c++20", "-fsyntax-only", "-I", self.checkout, "-I", ROOT, *sources, executable=compiler)


for walk_through in WALK_THROUGHS:
    name = re.sub(r"\W", "_", str(walk_through.relative_to(ROOT).with_suffix("")))
    setattr(WalkThroughs, f"test_{name}", lambda self, page=walk_through: self.follow(page))


class Pages(unittest.TestCase):
    maxDiff = None

    def test_links_lead_to_files_and_headings(self):
        broken = []
        for page in PAGES:
            for link in manual.links(page):
                path, _, anchor = link.partition("#")
                target = page.parent / path if path else page
                if "://" not in link and not (target.exists() and (not anchor or anchor in manual.anchors(target))):
                    broken.append(f"{page.relative_to(ROOT)}: {link}")
        self.assertEqual(broken, [])

    def test_the_files_that_pages_name_exist(self):
        missing = []
        for page in PAGES:
            added = {block.words.get("file") for block in manual.blocks(page)}
            for path in re.findall(rf"(?<![\w/.-])(?:{SOURCE_FOLDERS})/[\w/.*-]*[\w*]", page.read_text()):
                is_placeholder = re.search(r"/(?!README)([A-Z]{3,}|Name)\b", path)
                if not (is_placeholder or path in added or any(ROOT.glob(path))):
                    missing.append(f"{page.relative_to(ROOT)}: {path}")
        self.assertEqual(missing, [])

    def test_the_index_lists_every_page_and_every_picture_is_shown(self):
        def linked_from(*pages):
            return {(page.parent / link.partition("#")[0]).resolve() for page in pages for link in manual.links(page)}

        index = DOCS / "README.md"
        self.assertEqual(set(DOCS.rglob("*.md")) - linked_from(index) - {index}, set())
        self.assertEqual({*DOCS.rglob("*.svg"), *DOCS.rglob("*.png")} - linked_from(*PAGES), set())

    def test_shown_output_is_compared_as_the_index_says(self):
        def holds(shown, printed, *words):
            return manual.first_missing(manual.Block(1, "text", dict.fromkeys(words), shown), printed) is None

        self.assertTrue(holds("a 1\n...\nc ... 3", "a   1\nb\nc and 3"))
        self.assertFalse(holds("b\na", "a\nb"))
        self.assertTrue(holds("b\na", "a\nb", "unordered"))
        self.assertFalse(holds("score 100", "score 101"))
        self.assertTrue(holds("took 1,000 ms", "took 970 ms", "about"))
        self.assertFalse(holds("took 1,000 ms", "took 900 ms", "about"))
        self.assertTrue(holds("took 900 ms", "took 1.2 s", "varies"))
        self.assertFalse(holds("took 900 ms", "took long", "varies"))
