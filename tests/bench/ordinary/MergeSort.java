// Sorts arrays of random numbers by a fork/join merge sort.
// kind: shares

import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;

public class MergeSort {
  static final int LENGTH = 5_000_000;
  static final int ROUNDS = 5;
  static final int SEQUENTIAL_LENGTH = 8192;

  @SuppressWarnings("serial")
  static class Sort extends RecursiveAction {
    private final int[] values;
    private final int[] buffer;
    private final int from;
    private final int to;

    Sort(int[] values, int[] buffer, int from, int to) {
      this.values = values;
      this.buffer = buffer;
      this.from = from;
      this.to = to;
    }

    @Override
    protected void compute() {
      if (to - from <= SEQUENTIAL_LENGTH) {
        Arrays.sort(values, from, to);
        return;
      }
      int middle = (from + to) >>> 1;
      invokeAll(new Sort(values, buffer, from, middle), new Sort(values, buffer, middle, to));
      merge(middle);
    }

    private void merge(int middle) {
      System.arraycopy(values, from, buffer, from, middle - from);
      int left = from;
      int right = middle;
      for (int i = from; left < middle; i++) {
        if (right == to || buffer[left] <= values[right]) {
          values[i] = buffer[left++];
        } else {
          values[i] = values[right++];
        }
      }
    }
  }

  public static void main(String[] args) {
    Random random = new Random(8);
    ForkJoinPool pool = new ForkJoinPool();
    for (int round = 0; round < ROUNDS; round++) {
      int[] values = random.ints(LENGTH).toArray();
      pool.invoke(new Sort(values, new int[LENGTH], 0, LENGTH));
      System.out.println("median " + values[LENGTH / 2] + ", checksum " + Arrays.hashCode(values));
    }
  }
}
