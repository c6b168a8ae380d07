"""Writes a random Java program from a seed, as a subclass of Program.java.

Every program ends: loops are counted or have fuel, and a method calls only those written before it. Nothing depends on
identity hashes, on the bits of a NaN or on transcendental functions.
"""

import random
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

PARAMETERS = "int n, int a, long p, double x, Cell cell"
NUMBERS = ["int", "int", "int", "long", "double", "float"]
CONSTANTS = {
    "int": "0 1 2 3 7 -1 -8 31 33 100 255 65535 1000003 Integer.MAX_VALUE Integer.MIN_VALUE".split(),
    "long": "0L 1L -1L 5L 63L 4294967296L 6364136223846793005L Long.MAX_VALUE Long.MIN_VALUE".split(),
    "double": "0.0 -0.0 1.0 0.1 -2.5 3.0 1e300 1e-320 Double.NaN".split(),
    "float": "0f -0f 1f 0.3f -7.5f 3e38f Float.NaN".split(),
}
ARRAYS = {kind: [f"{kind}s"] for kind in NUMBERS} | {"int": ["ints", "ints", "moreInts", "bytes", "chars"]}
FIELDS = {"int": "iibc", "long": "l", "double": "d", "float": "f"}
BOXES = {"int": "Integer", "long": "Long", "double": "Double", "float": "Float"}
CAUGHT = ["RuntimeException", "ArithmeticException", "IndexOutOfBoundsException", "NullPointerException", "Failure"]

T = TypeVar("T")


class Chooser:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.names = 0

    def pick(self, *choices: str) -> str:
        return self.random.choice(choices)

    def choose(self, *choices: tuple[float, Callable[[], T]]) -> T:
        weights, makers = zip(*choices)
        make: Callable[[], T] = self.random.choices(makers, weights)[0]
        return make()

    def name(self, prefix: str) -> str:
        self.names += 1
        return f"{prefix}{self.names}"


class Writer(Chooser):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.methods: list[tuple[str, bool]] = []  # Each with whether it loops.
        self.variables: dict[str, list[str]] = {}  # By type; "counter" for those of the enclosing loops.
        self.loops = False

    def variable(self, kind: str) -> str:
        return self.pick(*self.variables[kind])

    def index(self) -> str:
        if self.variables["counter"] and self.random.random() < 0.8:
            return self.variable("counter") + self.pick("", "", "", " + 1", " + 3", " / 2", " + (a & 3)")
        return self.pick("n", "0", "5", "n + 2", f"{self.number('int', 1)} & 31")

    def cell(self, depth: int = 1) -> str:
        return self.choose(
            (6, lambda: self.variable("Cell")),
            (1, lambda: self.pick("kept", "cell.next", f"cells[{self.index()}]")),
            (2 * depth, lambda: self.new_cell()),
            (depth, lambda: f"({self.condition(0)} ? {self.new_cell()} : {self.pick(self.new_cell(), self.cell(0))})"),
        )

    def new_cell(self) -> str:
        kind = self.pick("Cell", "Cell", "Square", "Ratio")
        return f"((Cell) new {kind}({self.number('int', 0)}, {self.pick('null', self.variable('Cell'))}))"

    def place(self, kind: str) -> str:
        """Something of this type, or a narrower one, that can be assigned to."""
        return self.choose(
            (4, lambda: self.variable(kind)),
            (4, lambda: f"{self.pick(*ARRAYS[kind])}[{self.index()}]"),
            (2, lambda: f"{self.cell(0)}.{self.pick(*FIELDS[kind])}"),
            (0.3 * (kind == "int"), lambda: f"grid[a & 7][{self.index()}]"),
            (0.3 * (kind == "int"), lambda: f"few[{self.pick('0', '2', 'a & 3')}]"),
        )

    def number(self, kind: str, depth: int) -> str:
        if depth == 0:
            return self.choose(
                (2, lambda: f"({self.pick(*CONSTANTS[kind])})"),
                (5, lambda: self.variable(kind)),
                (2 * (kind == "int"), lambda: self.pick("n", *self.variables["counter"])),
            )

        def same() -> str:
            return self.number(kind, self.random.randrange(depth))

        def of(other: str) -> str:
            return self.number(other, depth - 1)

        def divisor() -> str:
            return self.pick(f"({same()} | 1)", "a", "7", "-1", "8") if is_whole else self.pick("3", same())

        is_whole = kind in ("int", "long")
        return self.choose(
            (5, lambda: f"(({kind}) {self.place(kind)})"),
            (6, lambda: f"({same()} {self.pick(*'+-*+-' + ('&|^' if is_whole else '/'))} {same()})"),
            (1.5, lambda: f"({same()} {self.pick('/', '%')} {divisor()})"),
            (2 * is_whole, lambda: f"({same()} {self.pick('<<', '>>', '>>>')} {of('int')})"),
            (2, lambda: f"(({kind}) {self.pick('', '', '(byte)', '(char)', '(short)')} {of(self.pick(*NUMBERS))})"),
            (1.5, lambda: f"({self.condition(depth - 1)} ? {same()} : {same()})"),
            (0.5, lambda: f"Math.{self.pick('min', 'max')}({same()}, {same()})"),
            (0.5, lambda: f"{self.pick('Math.abs(', '(-')}{same()})"),
            (1, lambda: f"(({kind}) {self.variable(BOXES[kind])})" if self.variables[BOXES[kind]] else same()),
            (4 * (kind == "int"), lambda: self.int_call(depth - 1)),
            (2 * (kind == "long"), lambda: self.long_call(depth - 1)),
            (kind == "double", lambda: f"Math.{self.pick('sqrt', 'floor', 'ceil', 'rint')}({same()})"),
        )

    def int_call(self, depth: int) -> str:
        value = self.number("int", depth)
        kind = self.pick(*NUMBERS)
        bits = self.pick("bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros", "reverseBytes")
        return self.choose(
            (4, lambda: f"{self.cell()}.mix({value})"),
            (1, lambda: f"{self.cell()}.bump()" + self.pick("", " * cell.bump() - cell.bump()")),
            (1, lambda: f"((Shape) {self.pick('cell', 'cell.next')}).area({value})"),
            (1, lambda: f"{BOXES[kind]}.compare({self.number(kind, depth)}, {self.number(kind, 0)})"),
            (1, lambda: self.pick(f"Integer.{bits}({value})", f"(int) Long.{bits}({self.number('long', depth)})")),
            (1, lambda: self.pick(f"Math.floorMod({value}, a)", f"Math.addExact({value} >> 2, a)", "moreInts.length")),
            (0.5, lambda: f"new Pair({value}, p).first()"),
            (0.3, lambda: f'"the quick brown fox jumps over the lazy old hound".charAt({self.index()})' + " * 1"),
        ).join("()")

    def long_call(self, depth: int) -> str:
        callees = [name for name, loops in self.methods if not (loops and self.variables["counter"])]
        if not callees:
            return f"Math.multiplyHigh({self.number('long', depth)}, p)"
        self.loops |= any(loops for _, loops in self.methods)
        second = self.pick("a", self.number("int", depth))
        return f"{self.pick(*callees)}(n, {second}, p, {self.number('double', 0)}, {self.cell()})"

    def condition(self, depth: int) -> str:
        kind = self.pick(*NUMBERS)
        relation = self.pick("<", "<=", ">", ">=", "==", "!=")
        boxes = self.variables["Integer"]
        return self.choose(
            (6, lambda: f"{self.number(kind, depth)} {relation} {self.variable(kind)}"),
            (2, lambda: self.pick("n > 44", "a <= 0", "n % 3 == 0", "(a & 1) == 0", "x != x")),
            (1, lambda: f"{self.cell(0)} {self.pick('== null', '!= cell', 'instanceof Shape', 'instanceof Ratio')}"),
            (0.3 * len(boxes), lambda: f"{self.pick(*boxes)} == Integer.valueOf({self.number('int', 0)})"),
            (depth, lambda: f"({self.condition(depth - 1)} {self.pick('&&', '||')} {self.condition(depth - 1)})"),
        )

    def declaration(self) -> str:
        kind = self.pick(*NUMBERS)
        declared = self.pick(kind, kind, BOXES[kind], "Cell")
        value = self.cell(2) if declared == "Cell" else self.number(kind, 2)
        self.variables[declared].append(self.name("v"))
        return f"{declared} {self.variables[declared][-1]} = {value};"

    def assignment(self) -> str:
        kind = self.pick(*NUMBERS)
        boxes = self.variables[BOXES[kind]]
        operator = self.pick("+=", "+=", "-=", "*=", "^=" if kind in ("int", "long") else "+=")
        array = self.pick("ints", "longs", "doubles", "floats")
        return self.choose(
            (6, lambda: f"{self.place(kind)} {operator} {self.number(kind, 2)};"),
            (2, lambda: f"{self.variable(kind)} = {self.number(kind, 3)};"),
            (2, lambda: f"{array}[{self.index()}] = {self.number(array[:-1], 2)};"),
            (2 * len(boxes), lambda: f"{self.pick(*boxes)} {operator} {self.number(kind, 1)};"),
            (2, lambda: f"{self.pick(*self.variables['Cell'][1:])} = {self.cell(2)};"),
            (0.4, lambda: f"{self.pick('kept', self.variable('Cell') + '.next')} = {self.new_cell()};"),
            (0.3, lambda: f"cells[{self.index()}] = {self.new_cell()};"),
            (0.3, lambda: f"kept = {self.variable('Cell')};"),
        )

    def loop(self, depth: int) -> str:
        counter = self.name("i")
        limit = "(n & 3)" if self.variables["counter"] else self.pick("n", "n", "n", "n + 1", "moreInts.length - 4")
        limit = self.pick(limit, limit, limit, "2", "4")
        stride = self.pick("1", "1", "1", "2", "3", "(a & 3) + 1")
        start = self.pick("0", "1", "n / 2")
        header = self.pick(
            f"for (int {counter} = 0; {counter} < {limit}; {counter}++)",
            f"for (int {counter} = {start}; {counter} {self.pick('<', '<=')} {limit}; {counter} += {stride})",
            f"for (int {counter} = {limit}; {counter} {self.pick('>', '>=')} 0; {counter} -= {stride})",
            f"for (int {counter} = 0, f{counter} = 9; {counter} != {limit} && f{counter}-- > 0; {counter}++)",
        )
        first = ""
        if self.random.random() < 0.15:  # A counter that may wrap around.
            edge = f"j{counter}"
            header = f"for (int {edge} = a - 6, {counter} = 0; {edge} <= a; {edge} += {stride}, {counter}++)"
            first = f"if ({counter} > 9) break; note({edge});"
        self.loops = True
        self.variables["counter"].append(counter)
        body = self.block(depth - 1, first)
        self.variables["counter"].pop()
        return f"{header} {body}"

    def switch(self, depth: int) -> str:
        spread = self.random.choice([1, 1, 50])
        keys = self.random.sample(range(-2, 8), self.random.randint(2, 6))
        cases = [f"case {key * spread}: {self.block(depth - 2)} {self.pick('break;', 'break;', '')}" for key in keys]
        ending = self.pick("}", "default: ticks++; }")
        return "\n".join([f"switch ({self.number('int', 1)} % 8 * {spread}) {{", *cases, ending])

    def attempt(self, depth: int) -> str:
        thrown = self.name("e")
        handler = f"catch ({self.pick(*CAUGHT)} {thrown}) {self.block(0, f'note({thrown});')}"
        return f"try {self.block(depth - 1)} {handler} {self.pick('', '', f'finally {{ {self.assignment()} }}')}"

    def statement(self, depth: int) -> str:
        nests = depth > 0
        exits = ["break;", "continue;"] * len(self.variables["counter"]) + ["return q;", "throw new Failure(b);"]
        return self.choose(
            (8, self.assignment),
            (3, self.declaration),
            (1, lambda: f"note({self.number(self.pick(*NUMBERS), 2)});"),
            (1.5 * len(self.methods), lambda: f"q += {self.long_call(1)};"),
            (0.8, lambda: f"if ({self.condition(1)} && {self.pick('n > 9', 'a <= 0')}) {self.pick(*exits)}"),
            (0.3, lambda: f"System.arraycopy(ints, {self.index()}, {self.pick('ints', 'moreInts')}, a & 3, n / 4);"),
            (0.2, lambda: self.pick("few = few.clone();", "few = new int[4];", "note(new long[n].length);")),
            (3 * nests, lambda: f"if ({self.condition(1)}) {self.block(depth - 1)} else {self.block(depth - 2)}"),
            (6 * nests * (len(self.variables["counter"]) < 2), lambda: self.loop(depth)),
            (0.7 * nests, lambda: self.switch(depth)),
            (1.5 * nests, lambda: self.attempt(depth)),
            (0.7 * nests, lambda: f"synchronized ({self.cell()}) {self.block(depth - 1)}"),
        )

    def block(self, depth: int, first: str = "", most: int = 2) -> str:
        outer = {kind: list(names) for kind, names in self.variables.items()}
        lines = [self.statement(depth) for _ in range(self.random.randint((most + 1) // 2, most))]
        self.variables = defaultdict(list, outer)
        return "\n".join(["{ " + first, *lines, "}"])

    def method(self, name: str, depth: int, statements: int) -> str:
        self.variables = defaultdict(list, int=["b", "c"], long=["q"], double=["y"], float=["z"], Cell=["cell", "own"])
        self.variables |= {"Integer": ["boxed"]} if self.random.random() < 0.3 else {}
        self.loops = False
        body = self.block(depth, most=statements)
        self.methods.append((name, self.loops))
        return f"""{self.pick('', '', '', '', 'synchronized ')}long {name}({PARAMETERS}) {{
int b = a, c = n; long q = p; double y = x; float z = (float) x;
Integer boxed = a; Cell own = new Cell(a, cell); int[] few = {{a, n, 0, 1}};
{body}
note(y + z + own.d + own.f);
return q + b * 31L + c + boxed + own.i + own.l + own.b + own.c + few[0] + few[2];
}}"""


def write_program(seed: int) -> str:
    writer = Writer(seed)
    count = writer.random.randint(0, 2)
    helpers = [writer.method(f"helper{index}", writer.random.randint(0, 1), 2) for index in range(count)]
    return "\n".join([f"final class Program{seed} extends Program {{", *helpers, writer.method("run", 2, 5), "}", ""])
