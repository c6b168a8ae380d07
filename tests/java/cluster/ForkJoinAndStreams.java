// Work stealing between nodes: a pool of the program's own, and parallel streams on the common one.

import java.util.*;
import java.util.concurrent.*;
import java.util.stream.*;
import support.Nodes;

public class ForkJoinAndStreams {
  @SuppressWarnings("serial")
  static final class Sum extends RecursiveTask<Long> {
    private final int[] values;
    private final int from;
    private final int to;
    Sum(int[] values, int from, int to) {
      this.values = values;
      this.from = from;
      this.to = to;
    }
    @Override
    protected Long compute() {
      if (to - from > 500) {
        Sum left = new Sum(values, from, (from + to) / 2);
        left.fork();
        return new Sum(values, (from + to) / 2, to).compute() + left.join();
      }
      long sum = 0;
      for (int i = from; i < to; i++) {
        sum += values[i];
      }
      return sum;
    }
  }

  public static void main(String[] args) throws Exception {
    int[] values = new int[20000];
    Arrays.parallelSetAll(values, i -> i * 7919 % 10007);
    ForkJoinPool pool = new ForkJoinPool(4);
    System.out.println(pool.invoke(new Sum(values, 0, values.length)));
    // These end only if four workers run at once.
    CyclicBarrier all = new CyclicBarrier(4);
    List<Future<Integer>> arrivals = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      arrivals.add(pool.submit(() -> all.await()));
    }
    Set<Integer> places = new TreeSet<>();
    for (Future<Integer> arrival : arrivals) {
      places.add(arrival.get());
    }
    System.out.println(places);
    pool.shutdown();

    System.out.println(Arrays.stream(values).parallel().filter(value -> value % 3 == 0).asLongStream().sum());
    Nodes.run(1, () -> {
      Stream<String> words = IntStream.range(0, 400).parallel().mapToObj(Integer::toBinaryString);
      System.out.println(new TreeMap<>(words.collect(Collectors.groupingBy(String::length, Collectors.counting()))));
    });
    Arrays.parallelSort(values);
    System.out.println(Arrays.hashCode(values));
  }
}
