// A select takes one message from one channel, wherever the channels are, and starves none of them.
import ferry.Channel;
import java.util.ArrayList;
import java.util.List;
import support.Check;

class SelectAcrossNodes {
  static final int SOURCES = 4;
  static final int EACH = 200;

  static void merge(int selectors) throws InterruptedException {
    Channel<Channel<Integer>> opened = Channel.open(1);
    List<Channel<Integer>> sources = new ArrayList<>();
    for (int node = 0; node < SOURCES; node++) {
      Check.start(node, () -> {
        try (Channel<Integer> own = Channel.open(4)) {
          opened.send(own);
          for (int i = 1; i <= EACH; i++) {
            own.send(i);
          }
        }
      });
      sources.add(opened.receive());
    }
    Channel<Integer> sums = Channel.open(1);
    for (int node = 1; node <= selectors; node++) {
      Check.start(node, () -> {
        List<Channel<Integer>> open = new ArrayList<>(sources);
        int[] last = new int[SOURCES];
        int sum = 0;
        while (!open.isEmpty()) {
          Channel.Selection<Integer> got = Channel.select(open);
          if (got.isClosed()) {
            open.remove(got.index());
            continue;
          }
          int source = sources.indexOf(got.channel());
          Check.equal("in order", true, got.value() > last[source]);
          sum += last[source] = got.value();
        }
        sums.send(sum);
      });
    }
    int sum = 0;
    for (int i = 0; i < selectors; i++) {
      sum += sums.receive();
    }
    Check.shows(selectors + " selecting", SOURCES * EACH * (EACH + 1) / 2, sum);
  }

  static void busyNeighbour() throws InterruptedException {
    Channel<String> stop = Channel.open(1);
    stop.close();
    Channel<String> rare = Channel.open(1);
    rare.send("rare");
    Check.run(1, () -> {
      Channel<String> busy = Channel.open(1);
      for (Channel<String> other : List.of(rare, stop)) {
        Channel.Selection<String> got;
        do {
          busy.send("busy", 0, java.util.concurrent.TimeUnit.SECONDS);
          got = Channel.select(busy, other);
        } while (got.index() == 0);
        Check.shows("beside a busy channel", other == rare ? "rare" : null, got.value());
      }
    });
  }

  public static void main(String[] args) throws InterruptedException {
    merge(1);
    merge(3);
    busyNeighbour();
  }
}
