// A parallel stream fills a new array, with about a microsecond of work for each element. The first fills warm up.

import java.util.Arrays;
import java.util.stream.IntStream;

public class StreamFill {
  static final int ELEMENTS = 2_000_000;
  static final int WARM_UP_ELEMENTS = 100_000;
  static final int WARM_UPS = 10;
  static final int STEPS = 510;

  static long work(long value) {
    for (int step = 0; step < STEPS; step++) {
      value = (value ^ value >>> 29) * 0x9e3779b97f4a7c15L + step;
    }
    return value;
  }

  static long[] fill(int elements) {
    long[] values = new long[elements];
    IntStream.range(0, elements).parallel().forEach(i -> values[i] = work(i));
    return values;
  }

  public static void main(String[] args) {
    for (int round = 0; round < WARM_UPS; round++) {
      fill(WARM_UP_ELEMENTS);
    }
    long start = System.nanoTime();
    int checksum = Arrays.hashCode(fill(ELEMENTS));
    System.out.println("nanoseconds " + (System.nanoTime() - start));
    System.out.println("checksum " + checksum);
  }
}
