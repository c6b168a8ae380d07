// Sorts an array by insertion.
// map: InsertionSort.sort

import java.util.Arrays;
import java.util.Random;

public class InsertionSort {
  static void sort(int[] values) {
    for (int i = 1; i < values.length; i++) {
      int value = values[i];
      int j = i - 1;
      while (j >= 0 && values[j] > value) {
        values[j + 1] = values[j];
        j--;
      }
      values[j + 1] = value;
    }
  }

  public static void main(String[] args) {
    Random random = new Random(16);
    for (int n : new int[] {200, 157}) {
      int[] values = random.ints(n, -500, 500).toArray();
      sort(values);
      System.out.println(Arrays.hashCode(values));
    }
  }
}
