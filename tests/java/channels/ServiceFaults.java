// A send to a swapped or an unbound address reaches the fault handler, which swaps the service in or creates it.
import ferry.Channel;
import ferry.ChannelClosedException;
import ferry.Cluster;
import ferry.NoSuchChannelException;
import ferry.Service;
import java.util.List;
import java.util.concurrent.TimeUnit;
import support.Check;

class ServiceFaults {
  static void swapped() throws InterruptedException {
    Channel<Long> faults = Channel.open(8);
    Channel<List<Integer>> answers = Channel.open(1);
    Service<Integer> sum = Service.spawn(0, Channel.open(1), new int[1],
        (total, number) -> { answers.send(List.of(total[0] += number, Cluster.node())); });
    Service.onFault(fault -> {
      Check.equal("service", sum, fault.service());
      faults.send(fault.address());
      fault.service().moveTo(Check.node(1));
    });
    sum.send(1);
    Check.equal("resident", List.of(1, 0), answers.receive());
    Check.shows("a fault while resident", null, faults.receive(0, TimeUnit.SECONDS));
    sum.swapOut();
    Check.shows("swapped", true, sum.isSwapped());
    Check.run(2, () -> Channel.at(sum.address(), Integer.class).send(2));
    Check.equal("swapped in elsewhere", List.of(3, Check.node(1)), answers.receive());
    Check.equal("fault", sum.address(), faults.receive());
    Check.equal("node", Check.node(1), sum.node());
    Check.shows("swapped", false, sum.isSwapped());
    Check.shows("a second fault", null, faults.receive(0, TimeUnit.SECONDS));
  }

  static void unbound() throws InterruptedException {
    int count = 30;
    long first = Channel.reserve(Integer.class, count + 2);
    Channel<Integer> answers = Channel.open(1);
    Service.onFault(fault -> {
      long index = fault.address() - first;
      if (index == count + 1) {
        fault.open(String.class, 1);
      } else if (fault.isUnbound() && index < count) {
        Service.spawn(fault.open(Integer.class, 1), new int[1], (total, number) -> answers.send(++total[0]));
        Check.equal("twice", IllegalStateException.class, Check.thrownBy(() -> fault.open(Integer.class, 1)));
        if (index < 3) {
          Channel.at(fault.address() + 1, Integer.class).isClosed(); // A fault inside a fault.
        }
      }
    });
    // Three nodes race for each address, and must all get the same service.
    for (int node = 1; node <= 3; node++) {
      Check.start(node, () -> {
        for (int i = 0; i < count; i++) {
          Channel.at(first + i, Integer.class).send(i);
        }
      });
    }
    int total = 0;
    for (int i = 0; i < 3 * count; i++) {
      total += answers.receive();
    }
    Check.shows("created once each", count * (1 + 2 + 3), total);
    Check.refuses("left unbound", NoSuchChannelException.class, () -> Channel.at(first + count, Integer.class).send(0));
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println("reported " + thrown.getClass()));
    Check.refuses(
        "handler threw", NoSuchChannelException.class, () -> Channel.at(first + count + 1, Integer.class).send(0));
    Channel.at(first, Integer.class).close();
    Check.refuses("not created again", ChannelClosedException.class, () -> Channel.at(first, Integer.class).send(0));
  }

  public static void main(String[] args) throws InterruptedException {
    swapped();
    unbound();
  }
}
