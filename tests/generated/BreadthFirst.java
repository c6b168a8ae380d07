// Finds how many edges each node of a graph is from the start.
// map: BreadthFirst.search

import java.util.Arrays;
import java.util.Random;

public class BreadthFirst {
  /** Returns the number of nodes reached. */
  static int search(int[][] edges, int start, int[] level) {
    for (int node = 0; node < level.length; node++) {
      level[node] = -1;
    }
    int[] queue = new int[edges.length];
    int head = 0;
    int tail = 0;
    queue[tail++] = start;
    level[start] = 0;
    while (head < tail) {
      int node = queue[head++];
      for (int next : edges[node]) {
        if (level[next] < 0) {
          level[next] = level[node] + 1;
          queue[tail++] = next;
        }
      }
    }
    return tail;
  }

  public static void main(String[] args) {
    Random random = new Random(18);
    for (int nodes : new int[] {900, 701}) {
      int[][] edges = new int[nodes][];
      for (int node = 0; node < nodes; node++) {
        edges[node] = random.ints(1 + random.nextInt(14), 0, nodes).toArray();
      }
      int[] level = new int[nodes];
      int reached = search(edges, random.nextInt(nodes), level);
      System.out.println(reached + " " + Arrays.hashCode(level));
    }
  }
}
