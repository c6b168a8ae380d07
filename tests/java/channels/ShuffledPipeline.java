// A pipeline keeps exact order and count while its stages are moved and swapped at random: with fewer stages than
// slots, and with more stages than all nodes have slots and room for one message between them.
// options: -Dferry.slots=2
import ferry.Channel;
import ferry.Cluster;
import ferry.Service;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import support.Check;

class ShuffledPipeline {
  static final class Stage {
    int expected;
  }

  static void run(int stages, int capacity, int messages) throws InterruptedException {
    Channel<Integer> last = Channel.open(capacity);
    Channel<Integer> first = last;
    List<Service<Integer>> services = new ArrayList<>();
    List<Stage> states = new ArrayList<>();
    for (int i = 0; i < stages; i++) {
      Channel<Integer> next = first;
      first = Channel.open(capacity);
      states.add(new Stage());
      services.add(0, Service.spawn(first, states.get(i), (stage, number) -> {
        Check.equal("at a stage", stage.expected++, number);
        next.send(number);
      }));
    }
    AtomicBoolean isOver = new AtomicBoolean();
    Thread shuffler = Check.start(2, () -> {
      for (Random random = new Random(stages); !isOver.get(); Thread.sleep(random.nextInt(2))) {
        services.get(random.nextInt(stages)).moveTo(random.nextInt(Cluster.size()));
        services.get(random.nextInt(stages)).swapOut();
      }
    });
    Check.start(1, () -> {
      for (int i = 0; i < messages; i++) {
        services.get(0).send(i);
      }
    });
    Random random = new Random(capacity);
    for (int i = 0; i < messages; i++) {
      // The stage may be stalled on this very thread, so the move must not wait for its outbox.
      services.get(random.nextInt(stages)).moveTo(random.nextInt(Cluster.size()));
      Check.equal("at the end", i, last.receive());
    }
    isOver.set(true);
    shuffler.join();
    for (Service<Integer> service : services) {
      service.close();
      service.join();
    }
    last.close();
    Check.equal("one too many", false, last.iterator().hasNext());
    Check.shows(stages + " stages", stages * messages, states.stream().mapToInt(stage -> stage.expected).sum());
  }

  public static void main(String[] args) throws InterruptedException {
    int messages = args.length > 0 ? Integer.parseInt(args[0]) : 150;
    run(2, 16, 2 * messages);
    run(12, 1, messages);
  }
}
