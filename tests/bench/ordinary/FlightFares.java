// Floyd-Warshall finds the cheapest fare between all pairs of airports, with a parallel stream for each stopover.
// kind: scales

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

public class FlightFares {
  static final int AIRPORTS = 2700;
  static final int FLIGHTS_PER_AIRPORT = 30;
  static final int NO_ROUTE = Integer.MAX_VALUE / 2;

  static int[][] directFares() {
    var random = new SplittableRandom(747);
    var fare = new int[AIRPORTS][AIRPORTS];
    for (int from = 0; from < AIRPORTS; from++) {
      Arrays.fill(fare[from], NO_ROUTE);
      for (int f = 0; f < FLIGHTS_PER_AIRPORT; f++) {
        fare[from][random.nextInt(AIRPORTS)] = random.nextInt(40, 900);
      }
      fare[from][from] = 0;
    }
    return fare;
  }

  public static void main(String[] args) {
    int[][] fare = directFares();

    for (int k = 0; k < AIRPORTS; k++) {
      final int via = k;
      IntStream.range(0, AIRPORTS).parallel().forEach(from -> {
        int[] row = fare[from];
        int[] onward = fare[via];
        int firstLeg = row[via];
        for (int to = 0; to < row.length; to++) {
          if (firstLeg + onward[to] < row[to]) {
            row[to] = firstLeg + onward[to];
          }
        }
      });
    }

    long total = 0;
    int dearest = 0;
    for (int[] row : fare) {
      for (int price : row) {
        if (price != NO_ROUTE) {
          total += price;
          dearest = Math.max(dearest, price);
        }
      }
    }
    System.out.println("dearest trip " + dearest + ", all trips " + total);
  }
}
