package ferry;

import java.util.Objects;
import java.util.function.Consumer;

/**
 * A computing unit: a state and a handler behind a channel. The handler gets the channel's messages one at a time and
 * in order, and each call sees all that the one before did, on whichever node.
 *
 * <p>A service has no thread of its own. It runs in one of its node's few slots, and is swapped out when it is idle and
 * another needs the slot. Services do not keep the program from ending; {@link #join} waits for one.
 *
 * <p>A handler that waits on a channel gives up its slot meanwhile. One that waits for anything else does not. Its send
 * to a full channel returns at once: the message goes into the service's outbox, and the service handles nothing more
 * until that is empty. If such a send is refused in the end, the service fails with the exception.
 */
public final class Service<T> implements AutoCloseable {
  /** What a service does. If it throws, the service fails: its channel closes, and the messages in it are dropped. */
  @FunctionalInterface
  public interface Handler<S, T> {
    /** Handles one message. */
    void handle(S state, T message) throws Exception;
  }

  private final Channel<T> channel;
  private final Object state;
  private final Handler<Object, T> handler;
  private Throwable failure; // Asking the channel whether it is closed orders a read after the write.

  @SuppressWarnings("unchecked")
  private <S> Service(Channel<T> channel, S state, Handler<? super S, ? super T> handler) {
    this.channel = Objects.requireNonNull(channel, "channel");
    this.state = state;
    this.handler = (Handler<Object, T>) Objects.requireNonNull(handler, "handler");
  }

  /**
   * Puts a service behind the channel, on each node in turn. The state may be null.
   *
   * @throws IllegalStateException if the channel has a service already
   * @throws ChannelClosedException if it is closed and empty
   */
  public static <S, T> Service<T> spawn(Channel<T> channel, S state, Handler<? super S, ? super T> handler) {
    return spawn(Exchange.INSTANCE.nextNode(), channel, state, handler);
  }

  /** The same, on that node. */
  public static <S, T> Service<T> spawn(int node, Channel<T> channel, S state, Handler<? super S, ? super T> handler) {
    Service<T> service = new Service<>(channel, state, handler);
    Exchange.INSTANCE.serve(service, checked(node));
    return service;
  }

  /**
   * Sets the handler of all later {@link Fault}s, or with null removes it. Without one, a swapped service is swapped in
   * where it is, and an unbound address is refused. Each node runs it on a thread of its own, so it must be
   * thread-safe.
   */
  public static void onFault(Consumer<Fault> handler) {
    Fault.handler = handler;
  }

  /** Returns the channel that it serves. */
  public Channel<T> channel() {
    return channel;
  }

  /** Returns that channel's address. */
  public long address() {
    return channel.address;
  }

  /** Sends on that channel. */
  public void send(T message) {
    channel.send(message);
  }

  /**
   * Moves it to that node, with its messages and its outbox, as soon as its handler is not running. It handles no
   * further message where it is. This and the next three throw {@link ChannelClosedException} if the service has ended.
   *
   * @throws IllegalArgumentException if there is no such node
   */
  public void moveTo(int node) {
    Exchange.INSTANCE.move(channel, checked(node));
  }

  /** Takes its slot away, as soon as its handler is not running. Its next message is a {@link Fault}. */
  public void swapOut() {
    Exchange.INSTANCE.swapOut(channel);
  }

  /** Returns the node on which it would handle its next message. */
  public int node() {
    return channel.node();
  }

  /** Tells whether its next message would be a fault, or is one now. */
  public boolean isSwapped() {
    return Exchange.INSTANCE.isSwapped(channel);
  }

  /** Closes its channel. It ends once it has handled the messages in there, and its outbox is empty. */
  @Override
  public void close() {
    channel.close();
  }

  /** Waits until it has ended. All that it did is visible afterwards. */
  public void join() {
    do {
      Exchange.throwIfInterrupted();
    } while (!Exchange.INSTANCE.join(channel));
  }

  /** Returns what its handler threw, or null if it has not failed. */
  public Throwable failure() {
    return channel.isClosed() ? failure : null;
  }

  @Override
  public String toString() {
    return "service " + Exchange.nameOf(channel.address);
  }

  /** A slot's thread calls this and the next. Both return whether the service has failed. */
  boolean handle(T message) {
    try {
      handler.handle(state, message);
      return false;
    } catch (Throwable thrown) {
      return fail(thrown);
    } finally {
      Thread.interrupted(); // The thread goes on to other services.
    }
  }

  boolean handleRefusal(long address) {
    return fail(Exchange.Status.CLOSED.toException(address));
  }

  private static int checked(int node) {
    if (node < 0 || node >= Cluster.size()) {
      throw new IllegalArgumentException("there is no node " + node + " among " + Cluster.size());
    }
    return node;
  }

  private boolean fail(Throwable thrown) {
    failure = thrown;
    Exchange.report(thrown);
    return true;
  }
}
