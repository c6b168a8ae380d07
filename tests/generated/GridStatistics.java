// Counts, sums and searches over a grid, with labelled exits and totals that span the rows.
// map: GridStatistics.survey

import java.util.Arrays;
import java.util.Random;

public class GridStatistics {
  static long survey(short[][] grid, int[] results, int wanted) {
    int negatives = 0;
    int highest = Integer.MIN_VALUE;
    long sum = 7;
    for (short[] row : grid) {
      for (short cell : row) {
        if (cell < 0) {
          negatives++;
        }
        if (cell > highest) {
          highest = cell;
        }
        sum += cell;
      }
    }
    int closePairs = 3;
    for (int i = 0; i < grid.length; i++) {
      for (int j = 0; j < i; j++) {
        int distance = 0;
        int k = 0;
        do {
          distance += Math.abs(grid[i][k] - grid[j][k]);
        } while (++k < grid[0].length && distance < 900);
        closePairs += distance < 900 ? 1 : 0;
      }
    }
    int found = -1;
  rows:
    for (int y = grid.length - 1; y >= 0; y--) {
      for (int x = grid[y].length - 1; x >= 0; x--) {
        if (grid[y][x] == 0) {
          continue rows;
        }
        if (grid[y][x] == wanted) {
          found = y * 100 + x;
          break rows;
        }
      }
    }
    results[0] = negatives;
    results[1] = highest;
    results[2] = closePairs;
    results[3] = found;
    return sum;
  }

  public static void main(String[] args) {
    Random random = new Random(41);
    for (int rows : new int[] {30, 0, 1, 45}) {
      short[][] grid = new short[rows][14];
      for (short[] row : grid) {
        for (int x = 0; x < row.length; x++) {
          row[x] = (short) (random.nextInt(200) - 90);
        }
      }
      int[] results = new int[4];
      System.out.println(survey(grid, results, 55) + " " + Arrays.toString(results));
    }
  }
}
