"""Writes small random methods that can become hardware, and a program that calls them through one mapped method.

A method and its data depend only on its own seed, so it behaves the same alone and in a group. Every loop counter
stays from 0 to LARGEST_COUNT, which keeps each index in bounds. Only a rare division throws. Nothing depends on the
bits of a NaN.
"""

from collections.abc import Sequence

from .program_generator import CONSTANTS, Chooser

LARGEST_COUNT = 20
THREW = "threw"  # The program prints this word for each call that throws.
WHOLE = ["int", "long"]
NARROW = ["byte", "short", "char"]
EDGES = {
    "float": "Float.MIN_VALUE Float.MIN_NORMAL Float.MAX_VALUE Float.NEGATIVE_INFINITY 0x1p31f 0x1p24f".split(),
    "double": "Double.MIN_VALUE Double.MIN_NORMAL Double.MAX_VALUE Double.POSITIVE_INFINITY 0x1p63 0x1p53".split(),
}
ORDINARY = {"float": "0.5f 1.25f -3f 0.1f".split(), "double": "0.5 1.25 -3.0 0.1".split()}
SCALARS = {"int": "a", "long": "p", "float": "z", "double": "x"}
PARAMETERS = "int n, int a, long p, float z, double x, int[] ints, long[] longs, float[] floats, double[] doubles"
ARGUMENTS = "n, a, p, z, x, ints, longs, floats, doubles"


class MethodWriter(Chooser):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.seed = seed
        # Few types in each method, so that its values meet and its hardware stays small.
        self.kinds = ["int", *self.random.sample(list(SCALARS), self.random.randint(1, 2))]
        self.locals: list[tuple[str, str]] = []  # Names and types.
        self.counters: list[str] = []
        self.helpers: list[tuple[str, str]] = []  # Names and types.

    def kind(self) -> str:
        return self.pick(*self.kinds)

    def stored_type(self, kind: str) -> str:
        return self.pick("int", "int", "int", "int", *NARROW) if kind == "int" else kind

    def local(self, kind: str) -> tuple[str, str]:
        return self.random.choice([each for each in self.locals if each[1] in (kind, *NARROW * (kind == "int"))])

    def counter(self) -> str:
        return self.pick(*self.counters, self.counters[-1]) if self.counters else self.pick("n", "0", "3")

    def index(self) -> str:
        """From 0 to 63."""
        i, j = self.counter(), self.counter()
        return self.choose(
            (5, lambda: i),
            (3, lambda: f"{i} + {self.random.randint(1, 4)}"),
            (3, lambda: self.pick(f"2 * {i} + 1", f"3 * {i}", f"40 - {i}", f"{i} + {j}", f"{i} + n", f"{i} / 2")),
            (2, lambda: f"{self.pick(f'ints[{i}]', f'bytes[{i}]', self.local('int')[0])} & {self.pick('3', '15', '63')}"),
        )

    def cell(self) -> str:
        """Two indices from 0 to 23."""
        sides = [self.counter() + self.pick("", "", "", " + 1", " + 2") for _ in range(2)]
        if self.random.random() < 0.15:
            sides[self.random.randrange(2)] = f"ints[{self.counter()}] & 15"
        return f"[{sides[0]}][{sides[1]}]"

    def place(self, kind: str) -> tuple[str, str]:
        """Something to assign to, and its type, which is `kind` or promotes to it."""
        stored = self.stored_type(kind)
        places = [self.local(kind), (f"{stored}s[{self.index()}]", stored)]
        places += [(f"{kind}Grid{self.cell()}", kind), (f"{stored}Field", stored)]
        return self.random.choices(places, [3, 5, 2, 1])[0]

    def constant(self, kind: str) -> str:
        if kind in WHOLE:
            return f"({self.pick(*CONSTANTS[kind])})"
        return f"({self.pick(*(CONSTANTS[kind] + EDGES[kind] if self.random.random() < 0.25 else ORDINARY[kind]))})"

    def leaf(self, kind: str) -> str:
        return self.choose(
            (6, lambda: f"({kind}) {self.place(kind)[0]}" if kind == "int" else self.place(kind)[0]),
            (1.5, lambda: self.constant(kind)),
            (1, lambda: SCALARS[kind]),
            (kind == "int", self.counter),
        )

    def divisor(self, kind: str) -> str:
        if kind not in WHOLE:
            return self.leaf(kind)
        return self.choose(
            (10, lambda: f"({self.leaf(kind)} | 1)"),
            (10, lambda: self.pick("3", "7", "8", "-1", "-10", "1000")),
            (1, lambda: self.leaf(kind)),
        )

    def number(self, kind: str, depth: int) -> str:
        if depth == 0:
            return self.leaf(kind)

        def same() -> str:
            return self.number(kind, self.random.randrange(depth))

        is_whole = kind in WHOLE
        box = "Integer" if kind == "int" else "Long"
        counting = self.pick("bitCount", "numberOfLeadingZeros", "numberOfTrailingZeros")
        helpers = [name for name, result in self.helpers if result == kind]
        return self.choose(
            (8, lambda: f"({same()} {self.pick(*'+-*+-' + '&|^' * is_whole)} {same()})"),
            (1, lambda: f"({same()} / {self.divisor(kind)})"),
            (0.7 if is_whole else 0.1, lambda: f"({same()} % {self.divisor(kind)})"),
            (2 * is_whole, lambda: f"({same()} {self.pick('<<', '>>', '>>>')} {self.leaf('int')})"),
            (2.5, lambda: f"(({kind}) ({self.stored_type(kind)}) {self.number(self.kind(), depth - 1)})"),
            (1.5, lambda: f"({self.condition(0)} ? {same()} : {same()})"),
            (0.7, lambda: f"Math.{self.pick('min', 'max')}({same()}, {same()})"),
            (0.7, lambda: f"{self.pick('Math.abs(', '(-', '(~' if is_whole else '(-')}{same()})"),
            (0.3 * is_whole, lambda: f"(({kind}) {box}.{counting}({same()}))"),
            (0.3 * is_whole, lambda: f"{box}.rotateLeft({same()}, {self.leaf('int')})"),
            (not is_whole, lambda: f"(({kind}) Math.{self.pick('sqrt', 'floor', 'ceil', 'rint')}({same()}))"),
            (3 * len(helpers), lambda: f"{self.pick(*helpers)}({same()}, {self.leaf('int')})"),
        )

    def condition(self, depth: int) -> str:
        kind = self.kind()
        relation = self.pick("<", "<=", ">", ">=", "<", ">", "==", "!=")
        return self.choose(
            (5, lambda: f"{self.number(kind, depth)} {relation} {self.place(kind)[0]}"),
            (2, lambda: f"({self.leaf('int')} & {self.pick('1', '3')}) {self.pick('==', '!=')} 0"),
            (1, lambda: self.pick("", "!") + self.pick("flag", "booleanField", f"booleans[{self.index()}]")),
            (2 * depth, lambda: f"({self.condition(0)}) {self.pick('&&', '||', '^')} ({self.condition(0)})"),
        )

    def update(self, place: str, kind: str, depth: int = 1) -> list[str]:
        operator = self.pick("+", "+", "-", "*", "^" if kind in WHOLE else "+")
        return [f"{place} {operator}= {self.number(kind, depth)};"]

    def assignment(self) -> list[str]:
        kind = self.kind()
        place, stored = self.place(kind)
        return self.choose(
            (5, lambda: self.update(place, kind, 2)),
            (4, lambda: [f"{place} = {'' if stored == kind else f'({stored}) '}{self.number(kind, 2)};"]),
            (0.5, lambda: [place + self.pick("++;", "--;")]),
            (0.5, lambda: [f"{self.pick('flag', 'booleanField', f'booleans[{self.index()}]')} = {self.condition(1)};"]),
        )

    def recurrence(self) -> list[str]:
        """An iteration reads what one shortly before or after it writes."""
        kind, i = self.kind(), self.counters[-1]
        written, read = self.random.sample(range(5), 2)
        return [f"{kind}s[{i} + {written}] = {kind}s[{i} + {read}] {self.pick(*'+-*')} {self.number(kind, 1)};"]

    def scatter(self) -> list[str]:
        kind = self.kind()
        return self.update(f"{kind}s[bytes[{self.counters[-1]}] & {self.pick('1', '7', '63')}]", kind)

    def leave(self) -> list[str]:
        label = f"loop_{self.pick(*self.counters)}"
        jump = self.pick("break", "continue", "continue", f"break {label}", f"continue {label}", "")
        jump = jump or f"return (long) {self.leaf(self.kind())}"
        return [f"if (({self.condition(0)}) && {self.counters[-1]} > {self.random.randrange(8)}) {jump};"]

    def loop(self, depth: int) -> list[str]:
        i = self.name("i")
        limits = ["n", "n", "n", "3", "8", str(LARGEST_COUNT), f"(ints[{self.counter()}] & 7)", *self.counters]
        limit = self.pick(*limits) if len(self.counters) < 2 else self.pick("2", "3", "(n & 3)")
        label, start = f"loop_{i}:", f"int {i} = 0;"
        before, after = self.random.choice(
            [([f"{label} for ({start} {i} < {limit}; {i}++) {{"], "}")] * 5
            + [
                ([f"{label} for (int {i} = 1; {i} <= {limit}; {i} += {self.pick('1', '2', '3')}) {{"], "}"),
                ([f"{label} for (int {i} = {limit} - 1; {i} >= 0; {i}--) {{"], "}"),
                ([start, f"{label} while ({i} < {limit} && ({i} < 3 || ({self.condition(0)}))) {{", f"{i}++;"], "}"),
                ([start, f"{label} do {{"], f"}} while (++{i} < {limit});"),
            ]
        )
        self.counters.append(i)
        body = self.block(depth - 1, self.random.randint(1, 3))
        self.counters.pop()
        return [*before, *body, after]

    def independent_rows(self) -> list[str]:
        """A nest whose outer iterations share nothing that is written, so they may overlap."""
        kind, i, j, total = self.kind(), self.name("i"), self.name("j"), self.name("sum")
        term = f"{kind}Grid{self.pick(f'[{i}][{j}]', f'[{j}][{i}]')} {self.pick(*'*+-')} "
        term += self.pick(f"shorts[{j}]", f"bytes[{i} + {j}]", SCALARS[kind], f"{kind}Grid[{j}][chars[{i}] & 15]")
        return [
            f"for (int {i} = 0; {i} < n; {i}++) {{",
            f"{kind} {total} = {self.pick('0', f'{kind}s[{i}]')};",
            f"for (int {j} = 0; {j} < {self.pick('n', i, '5', f'(bytes[{i}] & 15)')}; {j}++) {{",
            self.pick(*[f"{total} += {term};"] * 2, f"{total} = Math.max({total}, {term});", f"{total} = {term} - {total};"),
            "}",
            f"{kind}s[{i}] = {total};",
            "}",
        ]

    def branch(self, depth: int) -> list[str]:
        lines = [f"if ({self.condition(1)}) {{", *self.block(depth - 1, 1)]
        return [*lines, *(["} else {", *self.block(depth - 1, 1)] if self.random.random() < 0.5 else []), "}"]

    def switch(self) -> list[str]:
        spread = self.random.choice([1, 1, 50])
        lines = [f"switch (({self.leaf('int')} & 3) * {spread}) {{"]
        for label in [*(f"case {key * spread}" for key in self.random.sample(range(4), 2)), "default"]:
            lines += [f"{label}:", *self.assignment(), *["break;"] * (self.random.random() < 0.7)]
        return [*lines, "}"]

    def declaration(self) -> list[str]:
        kind = self.kind()
        stored, name, value = self.stored_type(kind), self.name("v"), self.number(kind, 2)
        self.locals.append((name, stored))
        return [f"{stored} {name} = ({stored}) {value};"]

    def block(self, depth: int, statements: int) -> list[str]:
        outer = list(self.locals)
        nests, in_loop = depth > 0, bool(self.counters)
        lines = []
        for left in reversed(range(statements)):
            lines += self.choose(
                (7, self.assignment),
                (2 * left, self.declaration),
                (1.5 * in_loop, self.recurrence),
                (1.5 * in_loop, self.scatter),
                (2 * in_loop * left, self.leave),
                (2 * nests, lambda: self.branch(depth)),
                (0.6 * nests, self.switch),
                (2.5 * depth, lambda: self.loop(depth)),
            )
        self.locals = outer
        return lines

    def helper(self) -> list[str]:
        kind, name = self.kind(), f"helper{self.seed}"
        self.helpers.append((name, kind))
        body = self.random.choice(
            [
                [f"return u * {self.constant(kind)} + k;"],
                [f"if (u < k) return {self.constant(kind)};", "return u - k;"],
                ["for (int i = 0; i < (k & 3); i++) u += u + i;", "return u;"],
                [f"{kind}Field += u;", f"return {kind}Field - shorts[k & 63];"],
            ]
        )
        return [f"private {kind} {name}({kind} u, int k) {{", *body, "}", ""]

    def method(self) -> list[str]:
        lines = self.helper() if self.random.random() < 0.4 else []
        lines += [f"private long method{self.seed}({PARAMETERS}) {{", "boolean flag = a > 0;"]
        self.locals = [(f"{kind}Value", kind) for kind in dict.fromkeys(self.kinds)]
        lines += [f"{kind} {name} = {SCALARS[kind]};" for name, kind in self.locals]
        parts = [self.loop(self.random.randint(1, 3)) if self.random.random() < 0.9 else self.independent_rows()]
        parts.append(self.choose((3, list), (2, lambda: self.block(1, 1)), (1, self.independent_rows)))
        self.random.shuffle(parts)
        lines += [line for part in parts for line in part]
        lines += [f"{kind}s[63] += {name};" for name, kind in self.locals]
        return [*lines, "return flag ? intValue : ~intValue;", "}", ""]


def indent(lines: list[str]) -> str:
    depth, indented = 1, []
    for line in lines:
        depth -= line.startswith("}")
        indented.append("  " * depth + line if line else "")
        depth += line.endswith("{")
    return "\n".join(indented)


def class_name(seeds: Sequence[int]) -> str:
    return f"Method{seeds[0]}" if len(seeds) == 1 else f"Methods{seeds[0]}To{seeds[-1]}"


def write_program(seeds: Sequence[int]) -> str:
    name = class_name(seeds)
    lines = [line for seed in seeds for line in MethodWriter(seed).method()]
    lines += [f"long run(int which, {PARAMETERS}) {{"]
    if len(seeds) > 1:
        lines += ["switch (which) {", *(f"case {seed}: return method{seed}({ARGUMENTS});" for seed in seeds[:-1]), "}"]
    lines += [f"return method{seeds[-1]}({ARGUMENTS});", "}"]
    return f"""// map: {name}.run

import java.util.Arrays;
import java.util.Random;

public class {name} {{
  boolean booleanField;
  byte byteField = -3;
  short shortField = 300;
  char charField = 'x';
  int intField = 5;
  long longField = -7;
  float floatField = 0.75f;
  double doubleField = -1.5;
  final boolean[] booleans = new boolean[64];
  final byte[] bytes = new byte[64];
  final short[] shorts = new short[64];
  final char[] chars = new char[64];
  final int[][] intGrid = new int[24][24];
  final long[][] longGrid = new long[24][24];
  final float[][] floatGrid = new float[24][24];
  final double[][] doubleGrid = new double[24][24];

{indent(lines)}

  static final long[] WHOLE_EDGES = {{0, 1, -1, Integer.MIN_VALUE, Integer.MAX_VALUE, Long.MIN_VALUE, Long.MAX_VALUE}};
  static final double[] REAL_EDGES = {{0, 0.5, 1e-42, 1e-310, 0x1p31, 0x1p63, Float.MIN_NORMAL, Float.MAX_VALUE,
      Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN}};
  static Random random;
  static boolean hasEdges;

  static long whole() {{
    if (hasEdges && random.nextInt(4) == 0) return WHOLE_EDGES[random.nextInt(WHOLE_EDGES.length)];
    return random.nextLong() >> random.nextInt(60);
  }}

  static double real() {{
    boolean isEdge = hasEdges && random.nextInt(4) == 0;
    double size = isEdge ? REAL_EDGES[random.nextInt(REAL_EDGES.length)] : 4 * random.nextDouble();
    return random.nextBoolean() ? size : -size;
  }}

  static void fill(int[] ints, long[] longs, float[] floats, double[] doubles) {{
    for (int i = 0; i < ints.length; i++) {{
      ints[i] = (int) whole();
      longs[i] = whole();
      floats[i] = (float) real();
      doubles[i] = real();
    }}
  }}

  void call(int which, int n) {{
    int[] ints = new int[64];
    long[] longs = new long[64];
    float[] floats = new float[64];
    double[] doubles = new double[64];
    fill(ints, longs, floats, doubles);
    for (int i = 0; i < 24; i++) fill(intGrid[i], longGrid[i], floatGrid[i], doubleGrid[i]);
    for (int i = 0; i < 64; i++) {{
      booleans[i] = random.nextBoolean();
      bytes[i] = (byte) whole();
      shorts[i] = (short) whole();
      chars[i] = (char) whole();
    }}
    Object result;
    try {{
      result = run(which, n, (int) whole(), whole(), (float) real(), real(), ints, longs, floats, doubles);
    }} catch (ArithmeticException e) {{
      result = "{THREW}";
    }}
    Object[] state = {{ints, longs, floats, doubles, booleans, bytes, shorts, chars, intGrid, longGrid, floatGrid,
        doubleGrid, booleanField, byteField, shortField, charField, intField, longField, floatField, doubleField}};
    System.out.println(Arrays.toString(new Object[] {{which, n, result, Arrays.deepHashCode(state)}}));
  }}

  public static void main(String[] args) {{
    for (int which : new int[] {{{", ".join(map(str, seeds))}}}) {{
      random = new Random(which);
      int[] sizes = {{{LARGEST_COUNT}, 5 + random.nextInt({LARGEST_COUNT - 5}), random.nextInt(3), {LARGEST_COUNT - 3}, 9}};
      for (int call = 0; call < sizes.length; call++) {{
        hasEdges = call >= 3;
        new {name}().call(which, sizes[call]);
      }}
    }}
  }}
}}
"""
