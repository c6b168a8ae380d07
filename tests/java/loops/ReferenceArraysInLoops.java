// Loops that load and store references keep their null, cast and store checks, and survive collections mid-way.
// allow-jit: deoptimized

import java.util.Arrays;

public class ReferenceArraysInLoops {
  static void copy(Object[] to, Object[] from) {
    for (int i = 0; i < from.length; i++) {
      to[i] = from[i];
    }
  }
  static int lengths(Object[] values) {
    int sum = 0;
    for (Object value : values) {
      sum += ((int[]) value).length;
    }
    return sum;
  }
  static long allocating(Object[] slots, int[] cursor, int collectAt) {
    long sum = 0;
    for (int i = 0; i < slots.length; i++) {
      cursor[i] += i;
      slots[i] = new int[i & 3];
      if (i == collectAt) {
        System.gc();
      }
      sum += cursor[i] + ((int[]) slots[i / 2]).length;
    }
    return sum;
  }
  public static void main(String[] args) {
    Object[] slots = new Object[24];
    int[][] typed = new int[24][];
    int[] cursor = new int[24];
    long total = 0;
    for (int i = 0; i < 5000; i++) {
      total += allocating(slots, cursor, i % 1000);
      copy(typed, slots);
      total += lengths(typed);
    }
    System.out.println(total);
    Arrays.fill(typed, null);
    slots[13] = "text";
    Show.outcome("store", () -> copy(typed, slots));
    Show.result("cast", () -> lengths(slots));
    Show.result("null", () -> lengths(typed));
    System.out.println(Arrays.deepToString(typed));
  }
}
