// Recursive quicksort and merge sort of ints: unpredictable branches and short loops.
// group: numeric

import java.util.Random;

public class Sorting {
  static void quicksort(int[] a, int low, int high) {
    if (low >= high) {
      return;
    }
    int pivot = a[(low + high) >>> 1];
    int i = low;
    int j = high;
    while (i <= j) {
      while (a[i] < pivot) {
        i++;
      }
      while (a[j] > pivot) {
        j--;
      }
      if (i <= j) {
        int kept = a[i];
        a[i++] = a[j];
        a[j--] = kept;
      }
    }
    quicksort(a, low, j);
    quicksort(a, i, high);
  }
  static void mergeSort(int[] a, int[] scratch, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(a, scratch, from, middle);
    mergeSort(a, scratch, middle, to);
    System.arraycopy(a, from, scratch, from, to - from);
    for (int i = from, j = middle, k = from; k < to; k++) {
      a[k] = j == to || i < middle && scratch[i] <= scratch[j] ? scratch[i++] : scratch[j++];
    }
  }
  static long iterate(int length) {
    int[] first = new int[length];
    Random random = new Random(5);
    for (int i = 0; i < length; i++) {
      first[i] = random.nextInt();
    }
    int[] second = first.clone();
    quicksort(first, 0, length - 1);
    mergeSort(second, new int[length], 0, length);
    return 31L * java.util.Arrays.hashCode(first) + java.util.Arrays.hashCode(second);
  }
  public static void main(String[] args) {
    Harness.run(args, 150000, Sorting::iterate);
  }
}
