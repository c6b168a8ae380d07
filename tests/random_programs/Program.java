// What all generated programs share, and the main method that runs a batch of them.
//
// A program first sees tame inputs for long enough to be compiled, and then wild ones, which break what the compiler
// assumed. Each prints one line: its name and a hash of all that it computed and threw.

import java.util.Arrays;
import java.util.Random;

abstract class Program {
  private static final int TAME_ROUNDS = 2300;
  private static final int WILD_ROUNDS = 400;
  private static final int[] INTS = {0, 1, -1, 31, 32, 64, 127, 128, -129, 65536, Integer.MAX_VALUE, Integer.MIN_VALUE};
  private static final long[] LONGS = {0, -1, 1L << 31, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE};
  private static final double[] DOUBLES = {
      0.0, -0.0, Double.NaN, 1 / 0.0, -1 / 0.0, 4.9e-324, 2147483648.0, -1e19, 0.5};

  interface Shape {
    int area(int scale);
  }

  static class Cell {
    int i;
    long l;
    double d;
    float f;
    byte b;
    char c;
    Cell next;

    Cell(int i, Cell next) {
      this.i = i;
      this.next = next;
    }

    int mix(int x) {
      return i * 3 + x;
    }

    synchronized int bump() {
      return i++;
    }
  }

  static class Square extends Cell implements Shape {
    Square(int i, Cell next) {
      super(i, next);
    }

    @Override
    int mix(int x) {
      return i ^ x >>> 3;
    }

    @Override
    public int area(int scale) {
      return i * i * scale;
    }
  }

  static final class Ratio extends Square {
    Ratio(int i, Cell next) {
      super(i, next);
    }

    @Override
    int mix(int x) {
      return i / (x % 61 + 60);
    }

    @Override
    public int area(int scale) {
      return b++ + scale;
    }
  }

  record Pair(int first, long second) {}

  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;
    final int code;

    Failure(int code) {
      super(null, null, false, false);
      this.code = code;
    }
  }

  int[] ints = new int[48];
  int[] moreInts = new int[48];
  long[] longs = new long[48];
  double[] doubles = new double[48];
  float[] floats = new float[48];
  byte[] bytes = new byte[48];
  char[] chars = new char[48];
  int[][] grid = new int[8][48];
  Cell[] cells = new Cell[48];
  Cell kept = new Cell(1, null);
  volatile int ticks;
  long hash;

  /** In a tame round, `n` is at least four less than the length of any array. */
  abstract long run(int n, int a, long p, double x, Cell cell);

  final void note(long value) {
    hash = hash * 1_000_003 + value;
  }

  final void note(double value) {
    note(Double.doubleToLongBits(value));
  }

  final void note(RuntimeException thrown) {
    note(thrown instanceof Failure failure ? failure.code : thrown.getClass().getName().hashCode());
  }

  private static Cell anyCell(Random random, int kinds) {
    Cell next = new Square(random.nextInt(), null);
    return switch (random.nextInt(kinds)) {
      case 0 -> new Square(random.nextInt(100), next);
      case 1 -> new Cell(random.nextInt(100), next);
      case 2 -> new Ratio(random.nextInt(), next);
      default -> null;
    };
  }

  private void refill(Random random, boolean isWild, int kinds) {
    Arrays.setAll(ints, index -> random.nextInt(2000) - 500);
    Arrays.setAll(longs, index -> random.nextLong() >> index);
    Arrays.setAll(doubles, index -> random.nextInt(4000) / 16.0 - 50);
    cells = isWild && random.nextInt(4) == 0 ? new Square[48] : new Cell[48];
    Arrays.setAll(cells, index -> cells instanceof Square[] ? new Square(index, null) : anyCell(random, kinds));
    moreInts = !isWild ? new int[48] : random.nextBoolean() ? ints : new int[random.nextInt(60)];
    grid[random.nextInt(8)] = isWild && random.nextBoolean() ? ints : new int[isWild ? random.nextInt(60) : 48];
  }

  private void noteHeap() {
    note(Arrays.hashCode(ints) + Arrays.hashCode(moreInts) + Arrays.hashCode(longs) + Arrays.deepHashCode(grid));
    note(Arrays.hashCode(doubles) + Arrays.hashCode(floats) + Arrays.hashCode(bytes) + Arrays.hashCode(chars) + ticks);
    for (Cell cell : cells) noteCell(cell);
    noteCell(kept);
  }

  final void noteCell(Cell cell) {
    if (cell == null)
      return;
    note(cell.i + cell.l + cell.b + cell.c + (cell.next == null ? 0 : cell.next.i));
    note(cell.d + cell.f);
  }

  private long exercise(long seed) {
    Random random = new Random(seed * 0x9e3779b97f4a7c15L);
    int kinds = 1 + random.nextInt(3);
    int longest = random.nextInt(4) == 0 ? 44 : 12;
    // Some programs are compiled with the unusual paths already in their profile.
    int wildEvery = random.nextInt(3) == 0 ? 9 : TAME_ROUNDS;
    for (int round = 1; round < TAME_ROUNDS + WILD_ROUNDS; round++) {
      boolean isWild = round >= TAME_ROUNDS ? round % 3 == 0 : round % wildEvery == 0;
      if (round % (round < TAME_ROUNDS ? 256 : 32) == 1) {
        noteHeap();
        refill(random, round > TAME_ROUNDS, kinds);
      }
      try {
        if (isWild) {
          note(run(random.nextInt(56) - 3, INTS[random.nextInt(INTS.length)], LONGS[random.nextInt(LONGS.length)],
              DOUBLES[random.nextInt(DOUBLES.length)], anyCell(random, 4)));
        } else {
          note(run(random.nextInt(longest + 1), random.nextInt(1000) + 1, random.nextLong() >> 20,
              random.nextInt(800) / 8.0, anyCell(random, kinds)));
        }
      } catch (RuntimeException thrown) {
        note(thrown);
      }
    }
    noteHeap();
    return hash;
  }

  /** The arguments are seeds. */
  public static void main(String[] args) throws ReflectiveOperationException {
    for (String seed : args) {
      Program program = (Program) Class.forName("Program" + seed).getDeclaredConstructor().newInstance();
      System.out.println(seed + " " + Long.toHexString(program.exercise(Long.parseLong(seed))));
    }
  }
}
