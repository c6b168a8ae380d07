// HashMap, TreeMap, ArrayList and PriorityQueue with boxed keys and records.
// group: objects

import java.util.*;

public class BoxedCollections {
  record Cell(int x, int y) {}
  static long iterate(int operations) {
    Random random = new Random(8);
    Map<Integer, List<Integer>> groups = new HashMap<>();
    Set<Cell> visited = new HashSet<>();
    TreeMap<Integer, Integer> ordered = new TreeMap<>();
    PriorityQueue<Long> largest = new PriorityQueue<>();
    for (int i = 0; i < operations; i++) {
      int key = random.nextInt(10000);
      groups.computeIfAbsent(key, unused -> new ArrayList<>()).add(i);
      visited.add(new Cell(key % 100, i % 50));
      ordered.merge(key / 4, 1, Integer::sum);
      largest.add((long) key * i);
      if (largest.size() > 100) {
        largest.poll();
      }
    }
    long total = visited.size() + largest.peek();
    for (Map.Entry<Integer, List<Integer>> entry : groups.entrySet()) {
      for (int value : entry.getValue()) {
        total += value ^ entry.getKey();
      }
      total += ordered.floorEntry(entry.getKey()).getValue();
    }
    return total;
  }
  public static void main(String[] args) {
    Harness.run(args, 80000, BoxedCollections::iterate);
  }
}
