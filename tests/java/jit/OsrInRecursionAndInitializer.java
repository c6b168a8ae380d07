// Several activations of one method enter the same compiled loop, and so do a constructor and a class initialiser.
// expect-jit: osr
// allow-jit: deoptimized
public class OsrInRecursionAndInitializer {
  static final class Table {
    static final int[] SQUARES = new int[1000];
    static long sum;
    static {
      for (int i = 0; i < 100000; i++) {
        SQUARES[i % 1000] = square(i);
        sum += SQUARES[i / 100];
      }
    }
    static final long LATE = sum * 2;
    static int square(int i) {
      return i * i + (int) LATE;
    }
    final long total;
    Table() {
      long local = 0;
      for (int i = 0; i < 100000; i++) {
        local += square(i) + total();
      }
      total = local;
    }
    long total() {
      return total;
    }
  }
  static long recurse(int depth, int[] own) {
    long total = depth;
    for (int i = 0; i < 40000; i++) {
      if (i == 10000 && depth > 0) {
        total += recurse(depth - 1, new int[] {depth});
      }
      total += own[0]++;
    }
    return total;
  }
  public static void main(String[] args) {
    System.out.println(Table.sum + " " + Table.square(3) + " " + new Table().total());
    System.out.println(recurse(4, new int[1]));
  }
}
