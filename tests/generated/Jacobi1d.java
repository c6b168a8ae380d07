// Smooths a row of values by averaging neighbours, back and forth between two arrays.
// map: Jacobi1d.smooth

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Jacobi1d {
  static void smooth(double[] a, double[] b, int steps) {
    int n = a.length;
    for (int step = 0; step < steps; step++) {
      for (int i = 1; i < n - 1; i++) {
        b[i] = (1.0 / 3) * (a[i - 1] + a[i] + a[i + 1]);
      }
      for (int i = 1; i < n - 1; i++) {
        a[i] = (1.0 / 3) * (b[i - 1] + b[i] + b[i + 1]);
      }
    }
  }

  static void run(Random random, int n, int steps) {
    double[] a = random.doubles(n, -1, 1).toArray();
    double[] b = random.doubles(n, -1, 1).toArray();
    smooth(a, b, steps);
    System.out.println(Arrays.hashCode(a) + " " + Arrays.hashCode(b));
  }

  public static void main(String[] args) {
    Random random = new Random(6);
    if (List.of(args).contains("small")) {
      run(random, 120, 40);
    } else {
      run(random, 200, 15);
      run(random, 67, 45);
    }
  }
}
