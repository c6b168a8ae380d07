package ferry;

import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/**
 * A bounded first-in, first-out queue with a virtual address. Any number of threads, on any nodes, may send and
 * receive, and the address stays the same wherever the queue is.
 *
 * <p>A message is passed by reference, and all that happened before its send is visible after its receive. Only boxed
 * primitives may lose their identity.
 *
 * <p>Every method that can wait throws {@link ChannelInterruptedException} if its thread is interrupted.
 */
public final class Channel<T> implements Iterable<T>, AutoCloseable {
  // A select prefers what it can have without waiting. So once in this many it hears every node out.
  private static final int SELECTS_PER_SURVEY = 64;

  final long address;
  final Class<?> type;
  final LocalEnd end; // Null in a cluster.
  private boolean isPublished;

  Channel(long address, Class<?> type, LocalEnd end, boolean isPublished) {
    this.address = address;
    this.type = type;
    this.end = end;
    this.isPublished = isPublished;
  }

  /**
   * Opens a channel that holds up to {@code capacity} messages.
   *
   * @throws IllegalArgumentException if that is less than 1
   */
  public static <T> Channel<T> open(int capacity) {
    return Exchange.INSTANCE.open(null, positive("capacity", capacity));
  }

  /** The same, for a channel that knows the class of its messages, and checks it in {@code send} and {@link #at}. */
  public static <T> Channel<T> open(Class<T> type, int capacity) {
    return Exchange.INSTANCE.open(checked(type), positive("capacity", capacity));
  }

  /**
   * Sets aside {@code count} consecutive addresses that have no channels yet, and returns the first. The use of one is
   * a {@link Fault}, whose handler may give it a channel.
   */
  public static long reserve(Class<?> type, int count) {
    return Exchange.INSTANCE.reserve(checked(type), positive("count", count));
  }

  /**
   * Turns an address back into a channel. A stale address gives one that is closed.
   *
   * @throws NoSuchChannelException if the address was never issued
   * @throws ClassCastException if the channel was opened or reserved for another class
   */
  public static <T> Channel<T> at(long address, Class<T> type) {
    return Exchange.INSTANCE.connect(address, checked(type));
  }

  /**
   * Returns the virtual address, whose top 16 bits are the node that translates it. From now on the channel lasts until
   * it is closed and empty. Until now it would also have gone with its last reference.
   */
  public long address() {
    if (!isPublished) {
      Exchange.INSTANCE.publish(this);
      isPublished = true;
    }
    return address;
  }

  /**
   * Adds a message, and waits while the channel is full. In a {@link Service}'s handler it may leave the waiting to the
   * service.
   *
   * @throws NullPointerException if it is null
   * @throws ChannelClosedException if the channel is closed, or is closed meanwhile
   */
  public void send(T value) {
    send(value, Exchange.FOREVER, TimeUnit.NANOSECONDS);
  }

  /** The same, but returns false if the channel is still full after that time. With zero it waits for no receiver. */
  public boolean send(T value, long timeout, TimeUnit unit) {
    Objects.requireNonNull(value, "a message cannot be null");
    Exchange.throwIfInterrupted();
    return Exchange.INSTANCE.send(this, cast(value), nanos(timeout, unit)) || timedOut();
  }

  /**
   * Takes the oldest message, and waits while there is none.
   *
   * @throws ChannelClosedException if the channel is closed and empty, or becomes so
   * @throws IllegalStateException if a {@link Service} takes its messages
   */
  public T receive() {
    return receive(Exchange.FOREVER, TimeUnit.NANOSECONDS);
  }

  /** The same, but returns null if the channel is still empty after that time. With zero it waits for no sender. */
  public T receive(long timeout, TimeUnit unit) {
    Exchange.throwIfInterrupted();
    Object value = Exchange.INSTANCE.receive(this, nanos(timeout, unit));
    if (value == null) {
      timedOut();
    }
    return cast(value);
  }

  /** Receives messages until the channel is closed and empty. {@code hasNext} takes one, and may wait for it. */
  @Override
  public Iterator<T> iterator() {
    return new Messages<>(this);
  }

  /**
   * What a select found at the channel with this index: a message, or null if the channel is closed and empty.
   */
  public record Selection<T>(int index, Channel<? extends T> channel, T value) {
    /** Tells whether it found the channel closed and empty. */
    public boolean isClosed() {
      return value == null;
    }
  }

  /**
   * Waits until one of the channels has a message, or is closed and empty, and takes that one message only. The choice
   * among several is random.
   */
  @SafeVarargs
  @SuppressWarnings("varargs")
  public static <T> Selection<T> select(Channel<? extends T>... channels) {
    return select(List.of(channels));
  }

  /** The same, for a list. */
  public static <T> Selection<T> select(List<? extends Channel<? extends T>> channels) {
    return select(channels, Exchange.FOREVER, TimeUnit.NANOSECONDS);
  }

  /** The same, but returns null if all are still open and empty after that time. */
  public static <T> Selection<T> select(List<? extends Channel<? extends T>> channels, long timeout, TimeUnit unit) {
    List<Channel<? extends T>> given = List.copyOf(channels);
    int count = positive("number of channels", given.size());
    int first = ThreadLocalRandom.current().nextInt(count);
    Channel<?>[] inTurn = new Channel<?>[count];
    for (int i = 0; i < count; i++) {
      inTurn[i] = given.get((first + i) % count);
    }
    long nanos = nanos(timeout, unit);
    long start = System.nanoTime();
    for (boolean surveys = ThreadLocalRandom.current().nextInt(SELECTS_PER_SURVEY) == 0;; surveys = false) {
      Exchange.throwIfInterrupted();
      long left = nanos == Exchange.FOREVER ? nanos : Math.max(0, nanos - (System.nanoTime() - start));
      int ready = Exchange.INSTANCE.awaitAny(inTurn, surveys ? 0 : left);
      if (ready >= 0) {
        int index = (first + ready) % count;
        Selection<T> selection = tryReceive(index, given.get(index));
        if (selection != null) {
          return selection;
        }
      } else if (!surveys) {
        timedOut();
        return null;
      }
    }
  }

  /** Another receiver may have been quicker. */
  private static <T> Selection<T> tryReceive(int index, Channel<? extends T> channel) {
    try {
      T value = channel.receive(0, TimeUnit.NANOSECONDS);
      return value == null ? null : new Selection<>(index, channel, value);
    } catch (ChannelClosedException closed) {
      return new Selection<>(index, channel, null);
    }
  }

  /**
   * Refuses all further sends, those that are waiting included. The messages in the channel can still be received, and
   * after them every receiver is woken. Closing it again does nothing.
   */
  @Override
  public void close() {
    Exchange.INSTANCE.close(this);
  }

  /** Tells whether sends are refused. */
  public boolean isClosed() {
    return Exchange.INSTANCE.isClosed(this);
  }

  /**
   * Looks up the node that has the queue now. It starts on the opener's, and follows a regular receiver.
   *
   * @throws ChannelClosedException if the channel is closed and empty
   */
  public int node() {
    return Exchange.INSTANCE.nodeOf(this);
  }

  /** Channels are equal if their addresses are. */
  @Override
  public boolean equals(Object other) {
    return other instanceof Channel<?> channel && channel.address == address;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(address);
  }

  /** Gives the address as {@code --trace=channel} does. */
  @Override
  public String toString() {
    return "channel " + Exchange.nameOf(address);
  }

  @SuppressWarnings("unchecked")
  private T cast(Object value) {
    return (T) (type == null ? value : type.cast(value));
  }

  /** An exchange ends a wait for an interrupt as it does for a time-out. */
  private static boolean timedOut() {
    Exchange.throwIfInterrupted();
    return false;
  }

  private static long nanos(long timeout, TimeUnit unit) {
    return Math.max(0, unit.toNanos(timeout));
  }

  static int positive(String what, int number) {
    if (number < 1) {
      throw new IllegalArgumentException("the " + what + " must be at least 1, not " + number);
    }
    return number;
  }

  private static Class<?> checked(Class<?> type) {
    if (type.isPrimitive()) {
      throw new IllegalArgumentException("a channel carries objects; name the wrapper class of " + type);
    }
    return type;
  }

  private static final class Messages<T> implements Iterator<T> {
    private final Channel<T> channel;
    private T next;

    Messages(Channel<T> channel) {
      this.channel = channel;
    }

    @Override
    public boolean hasNext() {
      try {
        if (next == null) {
          next = channel.receive();
        }
        return true;
      } catch (NoSuchChannelException unknown) {
        throw unknown;
      } catch (ChannelClosedException closed) {
        return false;
      }
    }

    @Override
    public T next() {
      if (!hasNext()) {
        throw new NoSuchElementException(channel + " is closed");
      }
      T value = next;
      next = null;
      return value;
    }
  }
}
