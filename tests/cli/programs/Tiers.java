import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Work that crosses between the tiers in every way. The first argument says which. */
final class Tiers {
  static class Shape {
    int size = 3;

    int area() {
      return size * size;
    }
  }

  static final class LateShape extends Shape {
    @Override
    int area() {
      return size;
    }
  }

  static final class Link {
    Link next;
  }

  public static void main(String[] args) {
    System.out.println(switch (args[0]) {
      case "exceptions" -> exceptions();
      case "loop-entry" -> loopEntry();
      case "deoptimization" -> deoptimization();
      case "library" -> library();
      case "stencil" -> stencil();
      case "plate" -> plate();
      case "link" -> link(new Link(), new Link());
      default -> throw new IllegalArgumentException(args[0]);
    });
  }

  static int risky(int[] cells, int i) {
    if (i % 1000 == 999) {
      throw new IllegalStateException();
    }
    return cells[i % 9001 == 9000 ? -1 : i % cells.length] / (i % 7001);
  }

  static long exceptions() {
    int[] cells = {5, 6, 7};
    long total = 0;
    for (int i = 0; i < 100_000; i++) {
      try {
        total += risky(cells, i);
      } catch (RuntimeException failure) {
        total++;
      }
    }
    return total;
  }

  static long loopEntry() {
    int[][] grid = new int[300][300];
    long total = 0;
    try {
      for (int row = 0; row < grid.length; row++) {
        // The last row runs off its end, after the check has been hoisted.
        for (int column = 0; column < (row == grid.length - 1 ? 301 : 300); column++) {
          total += grid[row][column] += row ^ column;
        }
      }
    } catch (ArrayIndexOutOfBoundsException expected) {
      total = -total;
    }
    return total;
  }

  static long deoptimization() {
    Shape shape = new Shape();
    long total = 0;
    for (int i = 0; i < 200_000; i++) {
      if (i == 150_000) {
        shape = new LateShape();
      }
      synchronized (shape) {
        total += shape.area();
      }
    }
    return total;
  }

  static long library() {
    Map<String, List<Integer>> groups = new HashMap<>();
    IntUnaryOperator root = value -> (int) Math.sqrt(value);
    for (int i = 0; i < 30_000; i++) {
      groups.computeIfAbsent("key" + root.applyAsInt(i), key -> new ArrayList<>()).add(i);
    }
    return groups.hashCode();
  }

  static void smooth(float[] from, float[] to) {
    for (int i = 1; i < from.length - 1; i++) {
      to[i] = 0.25f * from[i - 1] + 0.5f * from[i] + 0.25f * from[i + 1];
    }
  }

  static long stencil() {
    float[] even = new float[20_000];
    float[] odd = new float[even.length];
    even[even.length / 2] = 1e6f;
    for (int round = 0; round < 20_000; round++) {
      smooth(even, odd);
      smooth(odd, even);
    }
    return Float.floatToIntBits(even[even.length / 2]);
  }

  static void fade(float[][] rows) {
    for (int row = 0; row < 100; row++) {
      for (int column = 1; column < 255; column++) {
        rows[row][column] *= 0.5f;
      }
    }
  }

  static long plate() {
    float[][] rows = new float[100][256];
    for (int round = 0; round < 100; round++) {
      fade(rows);
    }
    return rows.length;
  }

  static long link(Link from, Link to) {
    from.next = to;
    return 0;
  }
}
