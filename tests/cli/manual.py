"""Reads the manual's Markdown: its fenced blocks, links and headings. docs/README.md says what a block's words mean."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

FENCE = re.compile(r"^( *)```([^\n]*)\n(.*?)^\1```$", re.DOTALL | re.MULTILINE)
NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
# A measured figure may cross from one unit into the next.
UNIT = r"(?: ?(?:us|ms|s|B|KiB|MiB|k|M)\b)?"
# Modelled figures count the class library's bytecodes too, which differ a little between builds of the JDK.
ABOUT = 0.05


@dataclass
class Block:
    line: int
    language: str
    words: dict[str, str]
    text: str


def blocks(page: Path):
    text = page.read_text()
    for fence in FENCE.finditer(text):
        language, *words = fence[2].split() or [""]
        body = re.sub(f"(?m)^{fence[1]}", "", fence[3])
        yield Block(text.count("\n", 0, fence.start()) + 1, language, dict(word.partition("=")[::2] for word in words), body)


def prose(page: Path):
    return FENCE.sub("", page.read_text())


def links(page: Path):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page)))


def anchors(page: Path):
    """As GitHub derives them from the headings."""
    headings = re.findall(r"^#+ (.*)$", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def line_matches(shown: str, printed: str, words):
    pattern = ""
    numbers = []
    number = NUMBER + UNIT * ("varies" in words)
    for index, piece in enumerate(re.split(rf"(\.\.\.|{number})", " ".join(shown.split()))):
        if piece == "...":
            pattern += ".*"
        elif index % 2 == 1 and "varies" in words:
            pattern += number
        elif index % 2 == 1 and "about" in words:
            pattern += f"({number})"
            numbers.append(piece)
        else:
            pattern += re.escape(piece)
    match = re.fullmatch(pattern, " ".join(printed.split()))
    return bool(match) and all(
        math.isclose(*(float(text.replace(",", "")) for text in pair), rel_tol=ABOUT) for pair in zip(numbers, match.groups())
    )


def first_missing(block: Block, output: str):
    """The first line of the block that the output lacks, or None."""
    printed = output.splitlines() if "unordered" in block.words else iter(output.splitlines())
    for shown in block.text.splitlines():
        if shown.strip() not in ("", "...") and not any(line_matches(shown, line, block.words) for line in printed):
            return shown
    return None


def sides(diff: Block):
    """The text before and after."""
    lines = diff.text.splitlines(keepends=True)
    return ["".join(line[1:] for line in lines if line[0] in (" ", sign)) for sign in "-+"]
