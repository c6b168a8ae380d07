// Sorts an array by merging runs of doubling length.
// map: MergeSort.sort

import java.util.Arrays;
import java.util.Random;

public class MergeSort {
  static void sort(long[] values) {
    int n = values.length;
    long[] merged = new long[n];
    for (int width = 1; width < n; width *= 2) {
      for (int start = 0; start < n; start += 2 * width) {
        merge(values, merged, start, Math.min(start + width, n), Math.min(start + 2 * width, n));
      }
      for (int i = 0; i < n; i++) {
        values[i] = merged[i];
      }
    }
  }

  static void merge(long[] from, long[] to, int start, int middle, int end) {
    int left = start;
    int right = middle;
    for (int at = start; at < end; at++) {
      if (left < middle && (right >= end || from[left] <= from[right])) {
        to[at] = from[left++];
      } else {
        to[at] = from[right++];
      }
    }
  }

  public static void main(String[] args) {
    Random random = new Random(17);
    for (int n : new int[] {512, 333}) {
      long[] values = random.longs(n).toArray();
      sort(values);
      System.out.println(Arrays.hashCode(values));
    }
  }
}
