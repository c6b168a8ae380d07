// Plans a delivery route for each of many days. A task shortens one route by 2-opt, and returns it as a list of legs.
// kind: scales

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

public class DeliveryRoutes {
  static final int CUSTOMERS = 5000;
  static final int DAYS = 450;
  static final int STOPS = 400;

  record Customer(String name, String district, double x, double y) {
    double distanceTo(Customer other) {
      return Math.sqrt((x - other.x) * (x - other.x) + (y - other.y) * (y - other.y));
    }
  }

  record Leg(Customer from, Customer to, long metres) {}

  record Route(String title, List<Leg> legs) {}

  static boolean shorten(List<Customer> tour) {
    boolean improved = false;
    for (int i = 1; i < tour.size() - 2; i++) {
      for (int j = i + 1; j < tour.size() - 1; j++) {
        double now = tour.get(i - 1).distanceTo(tour.get(i)) + tour.get(j).distanceTo(tour.get(j + 1));
        double reversed = tour.get(i - 1).distanceTo(tour.get(j)) + tour.get(i).distanceTo(tour.get(j + 1));
        if (reversed < now - 1e-6) {
          Collections.reverse(tour.subList(i, j + 1));
          improved = true;
        }
      }
    }
    return improved;
  }

  static Route plan(int day, List<Customer> customers) {
    List<Customer> tour = new ArrayList<>();
    new Random(day).ints(0, customers.size()).distinct().limit(STOPS).forEach(i -> tour.add(customers.get(i)));
    boolean improved = true;
    while (improved) {
      improved = shorten(tour);
    }
    List<Leg> legs = new ArrayList<>();
    for (int i = 1; i < tour.size(); i++) {
      legs.add(new Leg(tour.get(i - 1), tour.get(i), Math.round(tour.get(i - 1).distanceTo(tour.get(i)))));
    }
    return new Route("day " + day, legs);
  }

  public static void main(String[] args) throws InterruptedException, ExecutionException {
    Random random = new Random(6);
    List<Customer> customers = new ArrayList<>();
    for (int i = 0; i < CUSTOMERS; i++) {
      double x = random.nextDouble(20_000);
      customers.add(new Customer("customer " + i, "district " + (int) (x / 4000), x, random.nextDouble(20_000)));
    }

    ExecutorService pool = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    List<Future<Route>> routes = new ArrayList<>();
    for (int i = 0; i < DAYS; i++) {
      int day = i;
      routes.add(pool.submit(() -> plan(day, customers)));
    }

    Map<String, Long> metresByDistrict = new TreeMap<>();
    for (Future<Route> route : routes) {
      for (Leg leg : route.get().legs()) {
        metresByDistrict.merge(leg.to().district(), leg.metres(), Long::sum);
      }
    }
    pool.shutdown();
    System.out.println("up to " + routes.get(DAYS - 1).get().title() + ": " + metresByDistrict);
  }
}
