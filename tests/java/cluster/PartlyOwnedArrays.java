// Loops over an array of which a node has only some chunks, while the chunks' owners change from round to round.

import java.util.Arrays;
import java.util.Random;
import support.Nodes;

public class PartlyOwnedArrays {
  static final int LENGTH = 12_000;
  static final int PARTS = 3;
  static final int SHARE = LENGTH / PARTS;

  static void scatter(long[] array, int base, int[] offsets) {
    for (int i = 0; i < offsets.length; i++) {
      array[base + offsets[i]] += i;
    }
  }

  static void addRows(long[] array, int base, int width) {
    for (int row = base; row + 2 * width <= base + SHARE; row += width) {
      for (int column = 0; column < width; column++) {
        array[row + column] += array[row + width + column] >> 1;
      }
    }
  }

  // The loop's range reaches outside the array, but its accesses do not.
  static long sumAround(long[] array, int centre) {
    long sum = 0;
    for (int i = centre - 20; i < centre + 20; i++) {
      if (i >= 0 && i < array.length) {
        sum += array[i];
      }
    }
    return sum;
  }

  // The inner loop sees another array each time, so a table of chunks must not outlive it.
  static long gather(long[][] arrays, int[] indices) {
    long sum = 0;
    for (long[] array : arrays) {
      for (int index : indices) {
        sum = 31 * sum + array[index];
      }
    }
    return sum;
  }

  public static void main(String[] args) throws InterruptedException {
    long[][] arrays = {new long[LENGTH], new long[LENGTH]};
    int[] offsets = new Random(1).ints(2000, 0, SHARE).toArray();
    for (int round = 0; round < 6; round++) {
      int turn = round;
      Nodes.each(PARTS, part -> {
        for (int which = 0; which < arrays.length; which++) {
          int base = (part + turn + which) % PARTS * SHARE;
          scatter(arrays[which], base, offsets);
          for (int width : new int[] {7, 511, 513, 1100}) {
            addRows(arrays[which], base, width);
          }
        }
      });
      System.out.println(Nodes.call(round, () -> {
        long sum = gather(arrays, offsets);
        for (int centre = 0; centre <= LENGTH; centre += 25) {
          sum += sumAround(arrays[1], centre);
        }
        return sum;
      }));
    }
    System.out.println(Arrays.deepHashCode(arrays));
  }
}
