// Methods that are small enough to build in seconds. Each argument names calls to make, and each call prints a line.
// A comment with a method's name marks the line that a warning must give.

import ferry.Offload;
import ferry.Requires;
import java.util.Arrays;
import java.util.function.Supplier;

public class Tiny {
  static final int COLD = 13;

  static int shift(int[] from, int[] to, int count, int divisor) {
    int sum = 0;
    for (int i = 1; i < count; i++) {
      if (from[i - 1] == COLD) {
        System.out.println("unlucky"); // shift
      }
      to[i] = from[i - 1] + 1;
      sum += to[i];
    }
    return sum / divisor;
  }

  @Offload("generate")
  static int annotated(int x) {
    return 3 * x + 1;
  }

  static int hash(int rounds) {
    int hash = 1;
    for (int round = 0; round < rounds; round++) {
      hash = (hash ^ round) + (hash >>> 3);
    }
    return hash;
  }

  static int[][] table(int size) {
    int[][] sums = new int[size][size];
    for (int row = 0; row < size; row++) {
      sums[row][size - 1 - row] = row;
    }
    return sums;
  }

  static double exact(double x) {
    return Math.exp(x); // exact
  }

  @Requires(error = 1e-9)
  static double approximate(double x) {
    return Math.exp(x);
  }

  static String shifted(int[] from, int[] to, int count, int divisor) {
    return attempt(() -> shift(from, to, count, divisor)) + " " + Arrays.toString(to);
  }

  static String attempt(Supplier<Object> call) {
    try {
      return String.valueOf(call.get());
    } catch (RuntimeException exception) {
      return exception + " at line " + exception.getStackTrace()[0].getLineNumber();
    }
  }

  static Object perform(String name) throws InterruptedException {
    int[] data = {5, 1, 4, 2};
    int[] out = new int[data.length];
    return switch (name) {
      case "plain" -> shifted(data, out, 4, 2);
      case "bounds" -> shifted(data, out, 5, 2);
      case "null" -> shifted(null, out, 4, 2);
      case "division" -> shifted(data, out, 4, 0);
      case "cold" -> shifted(new int[] {1, COLD, 2, 3}, out, 4, 2);
      case "alias" -> shifted(data, data, 4, 2);
      case "annotated" -> annotated(7);
      case "short" -> hash(2);
      case "long" -> hash(20_000);
      case "table" -> Arrays.deepToString(table(3));
      case "exact" -> exact(1.5);
      case "approximate" -> (float) approximate(1.5);
      case "thread" -> {
        Thread thread = new Thread(() -> out[0] = hash(9));
        thread.start();
        thread.join();
        yield out[0];
      }
      default -> throw new IllegalArgumentException(name);
    };
  }

  public static void main(String[] args) throws InterruptedException {
    for (String name : args) {
      System.out.println(perform(name));
    }
  }
}
