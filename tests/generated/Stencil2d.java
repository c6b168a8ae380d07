// Slides a 3x3 filter over a grid of integers.
// map: Stencil2d.convolve

import java.util.Arrays;
import java.util.Random;

public class Stencil2d {
  static void convolve(int[] grid, int[] filter, int[] result, int rows, int columns) {
    for (int r = 0; r < rows - 2; r++) {
      for (int c = 0; c < columns - 2; c++) {
        int sum = 0;
        for (int dr = 0; dr < 3; dr++) {
          for (int dc = 0; dc < 3; dc++) {
            sum += filter[dr * 3 + dc] * grid[(r + dr) * columns + c + dc];
          }
        }
        result[r * columns + c] = sum;
      }
    }
  }

  public static void main(String[] args) {
    Random random = new Random(11);
    for (int columns : new int[] {64, 37}) {
      int rows = 30 + random.nextInt(15);
      int[] grid = random.ints(rows * columns, 0, 1000).toArray();
      int[] result = new int[grid.length];
      convolve(grid, random.ints(9, -8, 9).toArray(), result, rows, columns);
      System.out.println(Arrays.hashCode(result));
    }
  }
}
