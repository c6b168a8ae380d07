// Recursion: queens by bit masks, and a knapsack searched with bounds.
// group: numeric
public class Backtracking {
  static int queens(int all, int columns, int rising, int falling) {
    if (columns == all) {
      return 1;
    }
    int solutions = 0;
    for (int free = all & ~(columns | rising | falling); free != 0; free &= free - 1) {
      int bit = Integer.lowestOneBit(free);
      solutions += queens(all, columns | bit, (rising | bit) << 1, (falling | bit) >>> 1);
    }
    return solutions;
  }
  static int pack(int[] weights, int next, int room) {
    if (next == weights.length) {
      return 0;
    }
    int without = pack(weights, next + 1, room);
    int weight = weights[next];
    return weight > room ? without : Math.max(without, weight % 7 + pack(weights, next + 1, room - weight));
  }
  static long iterate(int rounds) {
    int[] weights = new int[16];
    java.util.Arrays.setAll(weights, index -> 10 + index * 37 % 23);
    long total = 0;
    for (int round = 0; round < rounds; round++) {
      total += queens((1 << 10) - 1, 0, 0, 0) + pack(weights, 0, 150 + round);
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 50, Backtracking::iterate);
  }
}
