// Wrong arguments and wrong addresses are refused in the caller, by name, on any node.
import ferry.Channel;
import ferry.ChannelClosedException;
import ferry.NoSuchChannelException;
import ferry.Service;
import java.util.List;
import support.Check;

class BadUseOfChannels {
  @SuppressWarnings("unchecked")
  static Channel<Object> raw(Channel<?> channel) {
    return (Channel<Object>) channel;
  }

  static void misuse(Channel<String> typed, long address, long stale, long reserved, Channel<String> served) {
    Check.refuses("null", NullPointerException.class, () -> typed.send(null));
    Check.refuses("message of another class", ClassCastException.class, () -> raw(typed).send(1));
    Check.refuses("address of another class", ClassCastException.class, () -> Channel.at(address, Integer.class));
    Check.refuses("reserved for another class", ClassCastException.class, () -> Channel.at(reserved, Integer.class));
    for (long madeUp : new long[] {0, 1, 12345, -1, Long.MIN_VALUE, Long.MAX_VALUE, address + 1_000_000, 1L << 48}) {
      Check.refuses("made up", NoSuchChannelException.class, () -> Channel.at(madeUp, String.class).send("x"));
    }
    Check.refuses("stale", ChannelClosedException.class, () -> Channel.at(stale, String.class).send("x"));
    Check.refuses("stale", ChannelClosedException.class, () -> Channel.at(stale, String.class).receive());
    Check.refuses("unbound", NoSuchChannelException.class, () -> Channel.at(reserved, String.class).send("x"));
    Check.refuses("a service's messages", IllegalStateException.class, served::receive);
    Check.refuses("a second service", IllegalStateException.class, () -> Service.spawn(served, 0, (state, text) -> {}));
    Channel<String> same = Channel.at(address, String.class);
    same.send("still works");
    Check.shows("equal", true, same.equals(typed) && same.hashCode() == typed.hashCode());
    Check.shows("afterwards", "still works", typed.receive());
  }

  public static void main(String[] args) throws InterruptedException {
    Check.refuses("no capacity", IllegalArgumentException.class, () -> Channel.open(0));
    Check.refuses("primitive", IllegalArgumentException.class, () -> Channel.open(int.class, 1));
    Check.refuses("no addresses", IllegalArgumentException.class, () -> Channel.reserve(String.class, -1));
    Check.refuses(
        "nothing to select", IllegalArgumentException.class, () -> Channel.select(List.<Channel<String>>of()));

    Channel<String> typed = Channel.open(String.class, 1);
    Channel<String> closed = Channel.open(8);
    long stale = closed.address();
    // That node has a translation and credits, which the close must take back.
    Check.run(1, () -> List.of("a", "b", "c").forEach(closed::send));
    closed.close();
    Check.run(1, () -> Check.refuses("closed", ChannelClosedException.class, () -> closed.send("d")));
    closed.forEach(System.out::println);
    Service<String> service = Service.spawn(Channel.open(1), null, (state, text) -> {});
    Check.refuses("no such node", IllegalArgumentException.class, () -> service.moveTo(999));
    long reserved = Channel.reserve(String.class, 3) + 2;
    for (int node = 0; node < 3; node++) {
      Check.run(node, () -> misuse(typed, typed.address(), stale, reserved, service.channel()));
    }

    long untyped = Channel.open(1).address();
    System.gc();
    Channel.open(1);
    Channel.at(untyped, Integer.class).send(1);
    Check.refuses("received as another class", ClassCastException.class, Channel.at(untyped, String.class)::receive);
    service.close();
    service.join();
    Check.refuses("ended", ChannelClosedException.class, service::swapOut);
  }
}
