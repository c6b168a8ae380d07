// Writes the running results of an operator, given as a lambda, over an array.
// map: RunningFold.scan

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntBinaryOperator;

public class RunningFold {
  static void scan(int[] values, int[] results, int initial, IntBinaryOperator operator) {
    int result = initial;
    for (int i = 0; i < values.length; i++) {
      result = operator.applyAsInt(result, values[i]);
      results[i] = result;
    }
  }

  public static void main(String[] args) {
    Random random = new Random(34);
    for (int n : new int[] {6000, 7777}) {
      int factor = 3 + random.nextInt(100);
      int[] results = new int[n];
      scan(random.ints(n).toArray(), results, 1, (sum, value) -> sum * factor + value);
      System.out.println(Arrays.hashCode(results));
    }
  }
}
