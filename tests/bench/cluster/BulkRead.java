// Times a worker's first pass over a large array of the main thread's, which brings all of it across.
//
// Argument: the megabytes in the array.

import java.util.Arrays;

public class BulkRead {
  static final int LONGS_PER_MEGABYTE = (1 << 20) / Long.BYTES;
  static final int STRIDE = 256; // Short enough to touch every chunk.

  static long sum;
  static long nanos;

  static void read(long[] array) {
    long start = System.nanoTime();
    long total = 0;
    for (int i = 0; i < array.length; i += STRIDE) {
      total += array[i];
    }
    nanos = System.nanoTime() - start;
    sum = total;
  }

  public static void main(String[] args) throws InterruptedException {
    long[] array = new long[Integer.parseInt(args[0]) * LONGS_PER_MEGABYTE];
    Arrays.fill(array, 1);
    Thread reader = new Thread(() -> read(array));
    reader.start();
    reader.join();
    if (sum != array.length / STRIDE) {
      throw new AssertionError("a wrong sum");
    }
    System.out.println("nanoseconds " + nanos);
  }
}
