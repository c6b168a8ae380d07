// Filters, maps, sorts and groups with streams and lambdas.
// group: objects

import java.util.*;
import java.util.stream.*;

public class StreamPipelines {
  record Order(int customer, String product, int quantity, long cents) {}
  static final List<Order> ORDERS =
      IntStream.range(0, 2000)
          .mapToObj(i -> new Order(i * 31 % 97, "product" + i % 23, 1 + i % 5, i * 7919L % 10000))
          .toList();
  static long report(int minimum) {
    long revenue = ORDERS.stream()
                       .filter(order -> order.cents() > minimum)
                       .mapToLong(order -> order.cents() * order.quantity())
                       .sum();
    Map<String, Integer> sold =
        ORDERS.stream().collect(Collectors.groupingBy(Order::product, Collectors.summingInt(Order::quantity)));
    List<Integer> best = ORDERS.stream()
                             .filter(order -> order.quantity() == 5)
                             .sorted(Comparator.comparingLong(Order::cents).reversed())
                             .map(Order::customer)
                             .distinct()
                             .limit(10)
                             .toList();
    return revenue + sold.hashCode() + best.hashCode()
        + IntStream.range(0, 40).flatMap(i -> IntStream.range(0, i)).map(i -> i * i).sum();
  }
  static long iterate(int reports) {
    return IntStream.range(0, reports).mapToLong(StreamPipelines::report).sum();
  }
  public static void main(String[] args) {
    Harness.run(args, 200, StreamPipelines::iterate);
  }
}
