// Finds the position of each of many keys in a sorted array.
// map: BinarySearch.findAll

import java.util.Arrays;
import java.util.Random;

public class BinarySearch {
  static int indexOf(int[] sorted, int key) {
    int low = 0;
    int high = sorted.length - 1;
    while (low <= high) {
      int middle = (low + high) >>> 1;
      if (sorted[middle] == key) {
        return middle;
      }
      if (sorted[middle] < key) {
        low = middle + 1;
      } else {
        high = middle - 1;
      }
    }
    return -1;
  }

  static void findAll(int[] sorted, int[] keys, int[] positions) {
    for (int i = 0; i < keys.length; i++) {
      positions[i] = indexOf(sorted, keys[i]);
    }
  }

  public static void main(String[] args) {
    Random random = new Random(39);
    for (int n : new int[] {1024, 613}) {
      int[] sorted = random.ints(n, 0, 3 * n).sorted().toArray();
      int[] positions = new int[n];
      findAll(sorted, random.ints(n, 0, 3 * n).toArray(), positions);
      System.out.println(Arrays.hashCode(positions));
    }
  }
}
