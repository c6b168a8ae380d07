// The array, the limit or the counter changes inside the loop, so nothing about them is invariant.
// allow-jit: deoptimized

import java.util.Arrays;

public class LoopChangesItsOwnBounds {
  int[] data;
  int size;
  void push(int value) {
    if (size == data.length) {
      data = Arrays.copyOf(data, size * 2);
    }
    data[size++] = value;
  }
  int worklist(int limit) {
    data = new int[] {1};
    size = 1;
    int sum = 0;
    for (int i = 0; i < size; i++) {
      sum += data[i];
      if (size < limit) {
        push(data[i] + i);
        push(i);
      }
    }
    return sum;
  }
  static int swapping(int[] a, int[] b, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) {
      sum += ++a[i];
      int[] t = a;
      a = b;
      b = t;
    }
    return sum;
  }
  static int skipping(int[] a) {
    int sum = 0;
    for (int i = 0; i < a.length; i++) {
      i += a[i] & 1;
      sum += a[i];
    }
    return sum;
  }
  static int limitInArray(int[] a) {
    a[0] = 5;
    int i = 1;
    for (; i < a[0]; i++) {
      a[i] = i;
      a[0] += i < 10 ? 1 : 0;
    }
    return i;
  }
  static int replacingRow(int[][] rows, int[] replacement, int at) {
    int sum = 0;
    for (int i = 0; i < 16; i++) {
      sum += ++rows[0][i];
      rows[i == at ? 0 : 1] = replacement;
    }
    return sum;
  }
  public static void main(String[] args) {
    LoopChangesItsOwnBounds target = new LoopChangesItsOwnBounds();
    int[] a = new int[16];
    int[] b = new int[16];
    int[] even = new int[16];
    long total = 0;
    for (int i = 0; i < 4000; i++) {
      total += target.worklist(i % 20) + swapping(a, b, 16) + skipping(even) + limitInArray(a)
          + replacingRow(new int[][] {a, null}, b, i % 16);
    }
    System.out.println(total);
    even[15] = 1;
    Show.result("swapping", () -> swapping(a, new int[9], 16));
    Show.result("skipping", () -> skipping(even));
    Show.result("limit", () -> limitInArray(new int[12]));
    Show.result("row", () -> replacingRow(new int[][] {b, null}, new int[8], 3));
    System.out.println(Arrays.toString(a) + Arrays.toString(b));
  }
}
