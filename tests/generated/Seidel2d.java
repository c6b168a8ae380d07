// Replaces each cell of a grid by the mean of the nine around it, in place.
// map: Seidel2d.relax

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class Seidel2d {
  static void relax(double[][] grid, int steps) {
    int n = grid.length;
    for (int step = 0; step < steps; step++) {
      for (int i = 1; i < n - 1; i++) {
        double[] above = grid[i - 1];
        double[] row = grid[i];
        double[] below = grid[i + 1];
        for (int j = 1; j < n - 1; j++) {
          row[j] = (above[j - 1] + above[j] + above[j + 1] + row[j - 1] + row[j] + row[j + 1] + below[j - 1] + below[j]
                       + below[j + 1])
              / 9;
        }
      }
    }
  }

  static double[][] randomMatrix(Random random, int rows, int columns) {
    double[][] matrix = new double[rows][];
    for (int i = 0; i < rows; i++) {
      matrix[i] = random.doubles(columns, -1, 1).toArray();
    }
    return matrix;
  }

  static void run(Random random, int n, int steps) {
    double[][] grid = randomMatrix(random, n, n);
    relax(grid, steps);
    System.out.println(Arrays.deepHashCode(grid));
  }

  public static void main(String[] args) {
    Random random = new Random(8);
    if (List.of(args).contains("small")) {
      run(random, 120, 40);
    } else {
      run(random, 38, 4);
      run(random, 27, 8);
    }
  }
}
