// Threads on different nodes write neighbouring elements of arrays of every primitive type. JLS 17.6: none disturbs
// another's. The arrays go from several writers to one and back, and through atomic accesses and collections.

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.concurrent.CyclicBarrier;
import support.Nodes;

public class InterleavedWrites {
  static final int THREADS = 3;
  static final int LENGTH = 4500;
  static final int PHASES = 9;
  static final VarHandle INTS = MethodHandles.arrayElementVarHandle(int[].class);

  static final boolean[] flags = new boolean[LENGTH];
  static final byte[] bytes = new byte[LENGTH];
  static final char[] chars = new char[LENGTH];
  static final int[] ints = new int[LENGTH];
  static final long[] longs = new long[LENGTH];
  static final double[] doubles = new double[5];

  static void step(int i, int phase) {
    flags[i] ^= (i + phase) % 3 == 0;
    bytes[i] = (byte) (bytes[i] * 3 + i);
    chars[i] = (char) (chars[i] * 5 + i);
    longs[i] = longs[i] * 0x1_0000_0007L + i;
    if (phase == 6 && i % 2000 == 0) {
      INTS.getAndAdd(ints, i, 1);
    } else {
      ints[i] = ints[i] * 31 + i;
    }
    if (i < doubles.length) {
      doubles[i] += 1.0 / (phase + i + 1);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    CyclicBarrier barrier = new CyclicBarrier(THREADS);
    Nodes.each(THREADS, me -> {
      for (int phase = 0; phase < PHASES; phase++) {
        boolean hasOneWriter = phase >= 2 && phase <= 5;
        for (int i = 0; i < LENGTH; i++) {
          if ((hasOneWriter ? 0 : (i + phase) % THREADS) == me) {
            step(i, phase);
          }
        }
        if (phase == 1 && me == 0) {
          System.gc();
        }
        barrier.await();
      }
    });
    System.gc();
    System.out.println(Arrays.toString(new int[] {Arrays.hashCode(flags), Arrays.hashCode(bytes),
        Arrays.hashCode(chars), Arrays.hashCode(ints), Arrays.hashCode(longs), Arrays.hashCode(doubles)}));
  }
}
