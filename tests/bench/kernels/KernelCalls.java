// Times calls to a mapped method: `KernelCalls align|sharpen|empty CALLS`. The data is that of bare_bench.cc.
// The methods' bodies throw, so that a call which falls back cannot pass for a fast one.

import java.util.Arrays;
import java.util.function.IntSupplier;

public class KernelCalls {
  private static final int EMPTY_CALLS = 10_000; // In each timed batch.
  private static int seed = 1;

  final int width = 512;

  static int align(byte[] a, byte[] b, int[][] matrix, int open, int extend) {
    throw new AssertionError("the kernel did not run");
  }

  void sharpen(int[] src, int[] dst) {
    throw new AssertionError("the kernel did not run");
  }

  static int empty(int value) {
    throw new AssertionError("the kernel did not run");
  }

  private static int nextRandom() {
    seed = seed * 1664525 + 1013904223;
    return seed >>> 8;
  }

  private static byte[] sequence() {
    byte[] residues = new byte[500];
    for (int i = 0; i < residues.length; i++) {
      residues[i] = (byte) (nextRandom() % 20);
    }
    return residues;
  }

  private static int time(int repeats, IntSupplier call) {
    long best = Long.MAX_VALUE;
    int result = 0;
    for (int i = 0; i < repeats; i++) {
      long start = System.nanoTime();
      result = call.getAsInt();
      best = Math.min(best, System.nanoTime() - start);
    }
    System.out.println("nanoseconds " + best);
    return result;
  }

  private static int timeAlign(int calls) {
    byte[] a = sequence();
    byte[] b = sequence();
    int[][] matrix = new int[20][20];
    for (int[] row : matrix) {
      Arrays.setAll(row, column -> nextRandom() % 9 - 5);
    }
    return time(calls, () -> align(a, b, matrix, 11, 1));
  }

  private int timeSharpen(int calls) {
    int[] source = new int[width * width];
    int[] target = new int[source.length];
    Arrays.setAll(source, index -> nextRandom());
    time(calls, () -> {
      sharpen(source, target);
      return 0;
    });
    return Arrays.hashCode(target);
  }

  private static int emptyCalls() {
    int count = 0;
    for (int i = 0; i < EMPTY_CALLS; i++) {
      count += empty(1);
    }
    return count;
  }

  public static void main(String[] args) {
    int repeats = Integer.parseInt(args[1]);
    int checksum;
    if (args[0].equals("align")) {
      checksum = timeAlign(repeats);
    } else if (args[0].equals("sharpen")) {
      checksum = new KernelCalls().timeSharpen(repeats);
    } else {
      checksum = time(repeats, KernelCalls::emptyCalls);
    }
    System.out.println("checksum " + checksum);
  }
}
