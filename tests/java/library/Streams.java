// Pipelines of objects and primitives, with collectors, short-circuiting and laziness.
// allow-jit: deoptimized

import static java.util.stream.Collectors.*;

import java.util.*;
import java.util.stream.*;

public class Streams {
  record Sale(String region, int units, double price) {}
  public static void main(String[] args) {
    List<String> regions = List.of("north", "south", "east", "west");
    List<Sale> sales =
        IntStream.range(0, 8000).mapToObj(i -> new Sale(regions.get(i * i % 7 % 4), i % 13, 0.1 * (i % 97))).toList();
    Map<String, DoubleSummaryStatistics> revenue = sales.stream().collect(
        groupingBy(Sale::region, TreeMap::new, summarizingDouble(sale -> sale.units() * sale.price())));
    System.out.println(revenue);
    System.out.println(sales.stream()
            .distinct()
            .sorted(Comparator.comparingDouble(Sale::price).reversed().thenComparing(Sale::units))
            .skip(3)
            .limit(2)
            .toList());
    System.out.println(sales.stream().collect(
        partitioningBy(sale -> sale.units() > 6, mapping(Sale::region, toCollection(TreeSet::new)))));
    System.out.println(Stream.iterate(1L, n -> n * 3)
            .takeWhile(n -> n < 1000)
            .flatMap(n -> Stream.of(n, -n))
            .map(String::valueOf)
            .collect(joining(",", "<", ">")));
    System.out.println(LongStream.rangeClosed(1, 20).reduce(1, (a, b) -> a * b) + " "
        + regions.stream().peek(System.out::println).anyMatch(name -> name.startsWith("s")) + " "
        + "hello".chars().max());
    Show.result("duplicate key", () -> sales.stream().collect(toMap(Sale::region, Sale::units)));
  }
}
