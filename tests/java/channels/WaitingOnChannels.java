// A channel holds exactly its capacity, and a wait ends with a time-out, an interrupt or a close.
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import ferry.Channel;
import ferry.ChannelClosedException;
import ferry.ChannelInterruptedException;
import java.util.ArrayList;
import java.util.List;
import support.Check;

class WaitingOnChannels {
  static int fill(Channel<Integer> channel, int limit) {
    int count = 0;
    while (count < limit && channel.send(count, 0, MILLISECONDS)) {
      count++;
    }
    return count;
  }

  static void capacity() throws InterruptedException {
    Channel<Integer> channel = Channel.open(40);
    // The first sender stops while it still has credits, which the second must get.
    Check.run(1, () -> Check.shows("first sender", 10, fill(channel, 10)));
    Check.run(2, () -> Check.shows("second sender", 30, fill(channel, 99)));
    Check.shows("third sender", 0, fill(channel, 99));
    Thread blocked = Check.startWaiting(1, () -> channel.send(-1));
    Check.shows("a sender waits", true, blocked.isAlive());
    channel.receive();
    blocked.join();
    Check.run(3, () -> {
      int count = 0;
      while (channel.receive(0, MILLISECONDS) != null) {
        count++;
      }
      Check.shows("found without waiting", 40, count);
    });
  }

  static void timeOuts(Channel<Integer> channel) {
    long start = System.nanoTime();
    Check.shows("receive", null, channel.receive(30, MILLISECONDS));
    Check.shows("select", null, Channel.select(List.of(channel), 30, MILLISECONDS));
    Check.shows("send", true, channel.send(1, 30, MILLISECONDS));
    Check.shows("send", false, channel.send(2, 30, MILLISECONDS));
    Check.shows("not early", true, System.nanoTime() - start >= 90_000_000);
    Check.shows("receive", 1, channel.receive(Long.MAX_VALUE, MILLISECONDS));
    Check.shows("receive", null, channel.receive(-1, MILLISECONDS));
  }

  static void interrupt(String what, int node, Check.Action wait) throws InterruptedException {
    Thread thread = Check.startWaiting(node, () -> {
      Check.refuses(what, ChannelInterruptedException.class, wait);
      Check.equal("status", true, Thread.interrupted());
    });
    thread.interrupt();
    thread.join();
  }

  static void interrupts(int node) throws InterruptedException {
    Channel<Integer> channel = Channel.open(1);
    interrupt("receive", node, channel::receive);
    interrupt("select", node, () -> Channel.select(channel));
    channel.send(1);
    interrupt("send", node, () -> channel.send(2));
    Check.shows("left", 1, channel.receive());
    Check.shows("left", null, channel.receive(0, MILLISECONDS));
    Thread main = Thread.currentThread();
    Check.start(node, () -> {
      Thread.sleep(20);
      main.interrupt();
    });
    Check.refuses("main", ChannelInterruptedException.class, channel::receive);
    Thread.interrupted();
  }

  static void close() throws InterruptedException {
    Channel<Integer> empty = Channel.open(1);
    Channel<Integer> full = Channel.open(3);
    Check.run(1, () -> fill(full, 3));
    List<Thread> waiting = new ArrayList<>();
    for (int node = 0; node < 3; node++) {
      for (Check.Action wait : List.<Check.Action>of(empty::receive, () -> full.send(9))) {
        waiting.add(
            Check.startWaiting(node, () -> Check.equal("woken", ChannelClosedException.class, Check.thrownBy(wait))));
      }
      waiting.add(Check.startWaiting(node, () -> Check.equal("select", true, Channel.select(empty).isClosed())));
    }
    Check.shows("closed", false, full.isClosed());
    Check.run(2, empty::close);
    full.close();
    full.close();
    Check.join(waiting.toArray(new Thread[0]));
    Check.shows("closed", true, full.isClosed() && empty.isClosed());
    List<Integer> rest = new ArrayList<>();
    Check.run(1, () -> full.forEach(rest::add));
    Check.shows("drained", List.of(0, 1, 2), rest);
  }

  public static void main(String[] args) throws InterruptedException {
    capacity();
    for (int node = 0; node < 2; node++) {
      Channel<Integer> channel = Channel.open(1);
      Check.run(node, () -> timeOuts(channel));
      interrupts(node);
    }
    close();
  }
}
