// Adds up the orders of one region in a list of records.
// map: OrderTotals.revenue

import java.util.ArrayList;
import java.util.List;
import java.util.Random;

public class OrderTotals {
  record Order(int region, int quantity, double price) {
    double total() {
      return quantity >= 10 ? 0.9 * quantity * price : quantity * price;
    }
  }

  static double revenue(List<Order> orders, int region) {
    double sum = 0;
    for (Order order : orders) {
      if (order.region() == region) {
        sum += order.total();
      }
    }
    return sum;
  }

  public static void main(String[] args) {
    Random random = new Random(33);
    for (int n : new int[] {5000, 5555}) {
      List<Order> orders = new ArrayList<>();
      for (int i = 0; i < n; i++) {
        orders.add(new Order(random.nextInt(4), 1 + random.nextInt(20), random.nextInt(10_000) / 100.0));
      }
      System.out.println(revenue(orders, random.nextInt(4)));
    }
  }
}
