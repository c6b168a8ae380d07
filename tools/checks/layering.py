"""Holds the product's #include lines to the layering rule, which CMakeLists.txt states and writes to layers.txt."""

import re
from pathlib import Path, PurePath

PRODUCT = ("gc", "vm", "jit", "dsm", "hwbridge", "stdlib", "tools")
MOST_FILES_IN_FOLDER = 40
# Each of these libraries stays in one part.
HOME_OF_LIBRARY = {"llvm/": "jit/backend", "llvm-c/": "jit/backend", "CLI/": "tools/cli"}


class Layers:
    def __init__(self, text: str) -> None:
        """Each line has a folder, `core` or `plain`, and the earlier folders that it may use directly."""
        self.visible: dict[str, set[str]] = {}
        self.core: set[str] = set()
        for folder, kind, *used in (line.split() for line in text.splitlines()):
            self.visible[folder] = {folder}.union(*(self.visible[other] for other in used))
            if kind == "core":
                self.core.add(folder)

    def allows(self, file: PurePath, header: str) -> bool:
        """The header is spelled as in the directive, with its quotes or angle brackets."""
        folder, path = str(file.parent), header[1:-1]
        for prefix, home in HOME_OF_LIBRARY.items():
            if path.startswith(prefix):
                return file.is_relative_to(home)
        if path.partition("/")[0] not in PRODUCT:
            return header.startswith("<")
        target = str(PurePath(path).parent)
        is_within_core = file.suffix == ".cpp" and {folder, target} <= self.core
        return is_within_core or target in self.visible[folder]

    def find_faults(self, file: Path) -> list[str]:
        if str(file.parent) not in self.visible:
            return [f"{file} lies in no folder that CMakeLists.txt declares"]
        headers = re.findall(r'^\s*#\s*include (["<].+?[">])', file.read_text(), re.MULTILINE)
        return [f"{file} must not include {header}" for header in headers if not self.allows(file, header)]


def find_faults(files: list[Path], layers: Layers) -> list[str]:
    """The paths are relative to the checkout."""
    product = [file for file in files if file.parts[0] in PRODUCT and not file.is_relative_to("tools/checks")]
    # The generator's library is copied into kernels, and is not compiled with Ferry.
    compiled = [file for file in product if not file.is_relative_to("jit/rtl/library")]
    sources = [file for file in compiled if file.suffix in (".h", ".cpp", ".def")]
    folders = [file.parent for file in product]
    crowded = [folder for folder in sorted(set(folders)) if folders.count(folder) > MOST_FILES_IN_FOLDER]
    faults = [fault for source in sources for fault in layers.find_faults(source)]
    return faults + [f"{folder} has more than {MOST_FILES_IN_FOLDER} files; split it by job" for folder in crowded]
