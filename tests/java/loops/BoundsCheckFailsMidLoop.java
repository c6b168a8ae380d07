// A check hoisted out of a loop must still fail at the right iteration, with all earlier effects and no later ones.
// allow-jit: deoptimized

import java.util.Arrays;

public class BoundsCheckFailsMidLoop {
  static int visited;
  static void add(int[] out, int[] a, int[] b, int from, int to) {
    for (int i = from; i < to; i++) {
      visited++;
      a[i]++;
      out[i] = a[i] + b[i];
    }
  }
  static int sumUntilFailure(int[] values, int to) {
    int sum = 0;
    int i = 0;
    try {
      for (; i < to; i++) {
        sum += values[i] + 1;
      }
    } catch (ArrayIndexOutOfBoundsException e) {
      return -sum - i * 100000;
    }
    return sum;
  }
  static void attempt(int outLength, int aLength, int bLength, int from, int to) {
    int[] out = new int[outLength];
    int[] a = new int[aLength];
    int[] b = bLength < 0 ? null : new int[bLength];
    visited = 0;
    try {
      add(out, a, b, from, to);
    } catch (RuntimeException e) {
      System.out.println(e);
    }
    System.out.println(
        visited + " " + Arrays.hashCode(out) + " " + Arrays.hashCode(a) + " " + sumUntilFailure(out, to));
  }
  public static void main(String[] args) {
    int[] warm = new int[40];
    int[][] cases = {{100, 100, 100, 0, 101}, {77, 100, 100, 0, 100}, {100, 100, 33, 5, 100}, {100, 100, 100, -1, 50},
        {100, 100, -1, 0, 10}, {0, 0, 0, 0, 1}, {20000, 20000, 19999, 1, Integer.MAX_VALUE}};
    for (int[] c : cases) {
      for (int i = 0; i < 2500; i++) {
        add(warm, warm, warm, 0, i % 40);
        sumUntilFailure(warm, i % 40);
      }
      attempt(c[0], c[1], c[2], c[3], c[4]);
    }
  }
}
