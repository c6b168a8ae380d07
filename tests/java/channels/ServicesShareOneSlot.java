// With one slot, a handler that waits on a channel or fails must leave the slot to the others.
// options: -Dferry.slots=1
import ferry.Channel;
import ferry.ChannelClosedException;
import ferry.Service;
import java.util.ArrayList;
import java.util.List;
import support.Check;

class ServicesShareOneSlot {
  record Call(int number, Channel<Integer> replyTo) {}

  static final int NODE = Check.node(1);

  static void nestedCalls() {
    Service<Call> callee = Service.spawn(NODE, Channel.open(1), null, (none, call) -> call.replyTo.send(call.number));
    for (int depth = 0; depth < 5; depth++) {
      callee = Service.spawn(NODE, Channel.open(1), callee, (inner, call) -> {
        Channel<Integer> reply = Channel.open(1);
        inner.send(new Call(call.number, reply));
        call.replyTo.send(1 + (call.number % 2 == 0 ? reply.receive() : Channel.select(reply).value()));
      });
    }
    Channel<Integer> reply = Channel.open(1);
    for (int number = 0; number < 4; number++) {
      callee.send(new Call(number, reply));
      Check.shows("nested", number + 5, reply.receive());
    }
  }

  /** More sends than an outbox holds, and then a close, which must come after them all. */
  static void flood() {
    Service<Integer> counter = Service.spawn(NODE, Channel.open(1), new int[1], (next, number) -> {
      Check.equal("flood", next[0]++, number);
      if (number == 699) {
        System.out.println("the flood has come in order");
      }
    });
    Service
        .spawn(NODE, Channel.<Integer>open(1), counter,
            (to, count) -> {
              for (int i = 0; i < count; i++) {
                to.send(i);
              }
              to.close();
            })
        .send(700);
    counter.join();
    Check.shows("failure", null, counter.failure());
  }

  static void failures() throws InterruptedException {
    Thread.setDefaultUncaughtExceptionHandler((thread, thrown) -> System.out.println("reported " + thrown.getClass()));
    Channel<Integer> out = Channel.open(1);
    List<Service<Integer>> dividers = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      dividers.add(Service.spawn(NODE, Channel.open(4), null, (none, number) -> out.send(60 / number)));
    }
    Service<Integer> failing = dividers.get(0);
    failing.send(0);
    failing.join();
    Check.shows("failure", ArithmeticException.class, failing.failure().getClass());
    Check.run(1, () -> Check.refuses("send to it", ChannelClosedException.class, () -> failing.send(1)));
    Service<Integer> other = dividers.get(1);
    other.send(5);
    Check.shows("the other", 12, out.receive());

    // Its send waits in the outbox, since the next service to get the slot finds it done.
    out.send(0);
    other.send(5);
    Channel<Integer> probe = Channel.open(1);
    Service.spawn(NODE, Channel.<Integer>open(1), null, (none, number) -> probe.send(number)).send(7);
    Check.shows("beside a stalled service", 7, probe.receive());
    out.close();
    other.join();
    Check.shows("failure", ChannelClosedException.class, other.failure().getClass());
  }

  /** A service that always has a message gets only its turn. */
  static void turns() {
    Channel<Integer> own = Channel.open(2);
    Service<Integer> busy = Service.spawn(NODE, own, null, (none, number) -> {
      try {
        own.send(number);
      } catch (ChannelClosedException expected) {
        Thread.currentThread().interrupt(); // It must not reach the next service.
      }
    });
    busy.send(1);
    Service<Integer> stopper = Service.spawn(NODE, Channel.open(1), null, (none, number) -> own.close());
    stopper.send(0);
    busy.join();
    System.out.println("the busy service was stopped");
  }

  public static void main(String[] args) throws InterruptedException {
    nestedCalls();
    flood();
    turns();
    failures();
  }
}
