// Finds the shortest distance between every two nodes of a graph.
// map: FloydWarshall.shortestPaths

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class FloydWarshall {
  static void shortestPaths(int[][] distance) {
    int n = distance.length;
    for (int via = 0; via < n; via++) {
      for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
          distance[i][j] = Math.min(distance[i][j], distance[i][via] + distance[via][j]);
        }
      }
    }
  }

  static void run(Random random, int n) {
    int[][] distance = new int[n][];
    for (int i = 0; i < n; i++) {
      distance[i] = random.ints(n, 1, 1000).toArray();
      distance[i][i] = 0;
    }
    shortestPaths(distance);
    System.out.println(Arrays.deepHashCode(distance));
  }

  public static void main(String[] args) {
    Random random = new Random(9);
    if (List.of(args).contains("small")) {
      run(random, 180);
    } else {
      run(random, 24);
      run(random, 19);
    }
  }
}
