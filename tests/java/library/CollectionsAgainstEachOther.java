// Seeded random operations on the standard collections, with their iteration orders and fail-fast iterators.
// allow-jit: deoptimized
// stress-every: 1000

import java.util.*;

public class CollectionsAgainstEachOther {
  record Colliding(int id) implements Comparable<Colliding> {
    @Override
    public int hashCode() {
      return id % 3;
    }
    @Override
    public boolean equals(Object other) {
      return other instanceof Colliding that && that.id == id;
    }
    @Override
    public int compareTo(Colliding other) {
      return id - other.id;
    }
  }
  public static void main(String[] args) {
    Random random = new Random(11);
    List<Map<Integer, Integer>> maps =
        List.of(new HashMap<>(), new TreeMap<>(), new LinkedHashMap<>(16, 0.75f, true), new Hashtable<>());
    List<Collection<Integer>> bags = List.of(new ArrayList<>(), new LinkedList<>(), new ArrayDeque<>(),
        new PriorityQueue<>(), new TreeSet<>(Comparator.reverseOrder()));
    Set<Colliding> colliding = new HashSet<>();
    BitSet bits = new BitSet();
    for (int i = 0; i < 6000; i++) {
      int key = random.nextInt(200) * 7;
      boolean add = random.nextBoolean();
      for (var map : maps) {
        if (add) {
          map.merge(key, i, Integer::sum);
        } else {
          map.remove(key);
        }
      }
      for (var bag : bags) {
        if (add) {
          bag.add(key);
        } else {
          bag.remove(key);
        }
      }
      colliding.add(new Colliding(key));
      bits.flip(key);
    }
    for (var map : maps) {
      System.out.println(map.equals(maps.get(0)) + " " + map.toString().hashCode());
    }
    for (var bag : bags) {
      System.out.println(bag.size() + " " + bag.toString().hashCode());
    }
    int[] numbers = random.ints(20000).toArray();
    List<Integer> boxed = new ArrayList<>(bags.get(0));
    Arrays.sort(numbers);
    boxed.sort(Comparator.comparing((Integer n) -> n % 10).thenComparing(Comparator.reverseOrder()));
    System.out.println(Arrays.hashCode(numbers) + " " + boxed.hashCode() + " " + colliding.size() + " "
        + bits.cardinality() + " " + EnumSet.complementOf(EnumSet.of(Thread.State.NEW)));
    Show.outcome("changed while iterating", () -> {
      for (Integer n : boxed) {
        boxed.add(n);
      }
    });
    Show.result("immutable", () -> List.of(1).add(2));
  }
}
