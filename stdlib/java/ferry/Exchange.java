package ferry;

/**
 * What runs channels and services behind {@link Channel} and {@link Service}, which check the arguments. A method that
 * waits ends as if its time were up when its thread is interrupted, and leaves the interrupt status set.
 */
abstract class Exchange {
  static final long FOREVER = Long.MAX_VALUE;
  /** An address has the number of a node above this many bits of index. */
  static final int INDEX_BITS = 48;
  static final Exchange INSTANCE = begin() ? new ClusterExchange() : new LocalExchange();

  /** How a request ended. The VM gets this enum from cmake/java_api.cmake. */
  enum Status {
    DONE,
    NOT_NOW, // An urgent request found the channel full, or empty.
    CLOSED,
    UNKNOWN, // The address was never issued.
    UNBOUND, // It is reserved, and the fault's handler gave it no end.
    SERVED, // Only the service may receive.
    MOVED; // The end is elsewhere. This stays within dsm/channels.

    RuntimeException toException(long address) {
      String name = nameOf(address);
      return switch (this) {
        case CLOSED -> new ChannelClosedException("channel " + name + " is closed");
        case UNKNOWN -> new NoSuchChannelException("no channel has ever had the address " + name);
        case UNBOUND ->
          new NoSuchChannelException("the address " + name + " is reserved, but no fault handler bound it");
        case SERVED -> new IllegalStateException("the messages of channel " + name + " go to its service");
        default -> throw new AssertionError(this);
      };
    }
  }

  /** A null type allows any message. */
  abstract <T> Channel<T> open(Class<?> type, int capacity);

  abstract long reserve(Class<?> type, int count);

  abstract <T> Channel<T> connect(long address, Class<?> type);

  /** For the unbound address whose fault this thread is handling. */
  abstract void bind(long address, int capacity);

  abstract void publish(Channel<?> channel);

  abstract boolean send(Channel<?> channel, Object value, long nanos);

  abstract Object receive(Channel<?> channel, long nanos);

  /** Returns the index of a channel on which a receive would not wait, or -1. With no time, it is the first such. */
  abstract int awaitAny(Channel<?>[] channels, long nanos);

  abstract void close(Channel<?> channel);

  abstract boolean isClosed(Channel<?> channel);

  abstract int nodeOf(Channel<?> channel);

  /** Where the next service goes that is given no node. */
  abstract int nextNode();

  abstract void serve(Service<?> service, int node);

  abstract void move(Channel<?> channel, int node);

  abstract void swapOut(Channel<?> channel);

  abstract boolean isSwapped(Channel<?> channel);

  abstract boolean join(Channel<?> channel);

  static String nameOf(long address) {
    return (address >>> INDEX_BITS) + ":" + Long.toHexString(address & ((1L << INDEX_BITS) - 1));
  }

  static ClassCastException wrongType(long address, Class<?> type) {
    return new ClassCastException("channel " + nameOf(address) + " is not one of " + type.getName());
  }

  static void throwIfInterrupted() {
    if (Thread.currentThread().isInterrupted()) {
      throw new ChannelInterruptedException();
    }
  }

  /** Tells of what a handler threw as of what ends a thread, though this one goes on. */
  static void report(Throwable thrown) {
    Thread thread = Thread.currentThread();
    try {
      thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
    } catch (Throwable ignored) {
      // The JVM ignores what that handler throws, too.
    }
  }

  /** Returns whether this is a cluster. Ferry also begins its statistics of channels here. */
  private static boolean begin() {
    return false;
  }
}
