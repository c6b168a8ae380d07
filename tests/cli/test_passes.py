"""Each pass of the JIT changes the graph as the comments in passes/*.java say. LLVM's FileCheck compares them."""

import re
import subprocess

from harness import JDK, ROOT, VmTest

FOLDER = ROOT / "tests/cli/passes"
# A heading and the indented lines of its graph. Code that is entered at a loop has a longer heading, and is left out.
LISTING = re.compile(r"^After (?P<pass>\w+): \w+\.(?P<method>\w+)\(\S*\n(?:  .*\n)+", re.MULTILINE)


def directives(name, source):
    return re.findall(rf"^ *// {name}: (.*)$", source.read_text(), re.MULTILINE)


class Passes(VmTest):
    def listings(self, source, methods):
        """Makes the methods hot. For each, a list of (the name of a pass, the graph after it) in the order they ran."""
        classes = self.folder / "classes"
        javac = [JDK / "bin/javac", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-d", classes]
        subprocess.run([*javac, FOLDER / "WarmUp.java", source], check=True)
        command = (directives("vm", source) or ["run"])[0].split()
        options = ["--jit=blocking", "--jit-print=" + ",".join(f"{source.stem}.{method}" for method in methods)]
        options += ["-Dferry.jit.printPasses=true", "-Dsun.reflect.inflationThreshold=1000000"]
        printed = self.vm(*command, *options, "-cp", classes, "WarmUp", source.stem, *methods).stderr
        found = {method: [] for method in methods}
        for listing in LISTING.finditer(printed):
            found[listing["method"]].append((listing["pass"], listing[0]))
        return found

    def check(self, source):
        (tested,) = directives("pass", source)
        methods = [label.split(".")[1].removesuffix("(") for label in directives("CHECK-LABEL", source)]
        graphs = {"BEFORE": "", "AFTER": "", "FINAL": ""}
        for method, listings in self.listings(source, methods).items():
            names = [name for name, _ in listings]
            self.assertEqual(names.count("buildGraph"), 1, f"{method} must be optimised exactly once")
            self.assertIn(tested, names)
            position = names.index(tested)
            graphs["BEFORE"] += listings[position - 1][1] if position > 0 else ""
            graphs["AFTER"] += listings[position][1]
            graphs["FINAL"] += listings[-1][1]
        for prefix, text in graphs.items():
            if re.search(rf"// {prefix}\b", source.read_text()):
                file_check = ["FileCheck-19", f"--check-prefixes=CHECK,{prefix}", "--dump-input-context=25", source]
                result = subprocess.run(file_check, input=text, capture_output=True, text=True, check=False)
                self.assertEqual(result.returncode, 0, "\n" + result.stderr)


for case in sorted(set(FOLDER.glob("*.java")) - {FOLDER / "WarmUp.java"}):
    setattr(Passes, f"test_{case.stem}", lambda self, source=case: self.check(source))
