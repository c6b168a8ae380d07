import ferry.Channel;
import ferry.Cluster;
import ferry.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/**
 * The sieve of Eratosthenes as a pipeline that grows: each prime found becomes a service that drops its multiples.
 * There are soon more stages than slots, each channel holds one number, and the stages are moved and swapped out at
 * random meanwhile. None of that shows in the output.
 */
public class PrimeSieve {
  /** The state of a stage. The first number to reach it is its prime. */
  static final class Filter {
    int prime;
    Service<Integer> next;
  }

  record Found(int prime, Service<Integer> nextStage) {}

  static Service<Integer> newStage(Channel<Found> results) {
    return Service.spawn(Channel.open(1), new Filter(), (filter, number) -> {
      if (filter.prime == 0) {
        filter.prime = number;
        filter.next = newStage(results);
        results.send(new Found(number, filter.next));
      } else if (number % filter.prime != 0) {
        filter.next.send(number);
      }
    });
  }

  public static void main(String[] args) {
    int wanted = args.length > 0 ? Integer.parseInt(args[0]) : 100;
    Channel<Found> results = Channel.open(1);
    Service<Integer> first = newStage(results);
    Thread counter = new Thread(() -> {
      for (int number = 2;; number++) {
        first.send(number); // Waits whenever the pipeline is full.
      }
    });
    counter.setDaemon(true);
    counter.start();

    List<Service<Integer>> stages = new ArrayList<>(List.of(first));
    Random random = new Random();
    for (int count = 1; count <= wanted; count++) {
      Found found = results.receive();
      System.out.print(found.prime + (count % 10 == 0 || count == wanted ? "\n" : " "));
      stages.add(found.nextStage);
      stages.get(random.nextInt(stages.size())).moveTo(random.nextInt(Cluster.size()));
      stages.get(random.nextInt(stages.size())).swapOut();
    }
  }
}
