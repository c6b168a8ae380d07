package ferry;

import java.lang.ref.Reference;

/**
 * The exchange of {@code vm cluster}. It has no state, since that would be shared by all nodes: each node's is in
 * dsm/channels, and dsm/runtime/channel_calls.cpp takes the place of the methods at the end.
 */
final class ClusterExchange extends Exchange {
  /** What a thread asks of a channel's end. The VM gets this enum from cmake/java_api.cmake. */
  private enum Verb {
    SEND,
    RECEIVE,
    PEEK, // Waits as RECEIVE does, and takes nothing.
    CLOSE, // The answer tells whether any message is left.
    JOIN, // Waits until the end is gone, and so is always answered CLOSED.
    INSPECT, // Answered with a node and the bits below.
    SERVE, // Puts the request's service behind the end, on the request's node.
    MOVE, // To the request's node.
    SWAP_OUT,
    PUBLISH, // The program has the address as a number, so the end must outlive the objects that name it.
    ABANDON, // The last such object has died.
    DESCRIBE // Answered by the table, with the type of the messages.
  }

  private static final int IS_SWAPPED = 256;
  private static final int IS_CLOSED = 512;

  @Override
  <T> Channel<T> open(Class<?> type, int capacity) {
    Channel<T> channel = new Channel<>(openEnd(type, capacity), type, null, false);
    abandonAfter(channel, channel.address);
    return channel;
  }

  @Override
  long reserve(Class<?> type, int count) {
    return reserveRange(type, count);
  }

  @Override
  <T> Channel<T> connect(long address, Class<?> type) {
    if (checkedUnlessClosed(address, carries(address, type), 1) == 0) {
      throw wrongType(address, type);
    }
    return new Channel<>(address, type, null, true);
  }

  @Override
  void bind(long address, int capacity) {
    bindFaultingAddress(capacity);
  }

  @Override
  void publish(Channel<?> channel) {
    ask(channel, Verb.PUBLISH, 0, null);
  }

  @Override
  boolean send(Channel<?> channel, Object value, long nanos) {
    int answer = put(channel.address, value, nanos);
    Reference.reachabilityFence(channel);
    return answer != -Status.NOT_NOW.ordinal() && checked(channel.address, answer) == 0;
  }

  @Override
  Object receive(Channel<?> channel, long nanos) {
    Object value = take(channel.address, nanos);
    Reference.reachabilityFence(channel);
    return value;
  }

  @Override
  int awaitAny(Channel<?>[] channels, long nanos) {
    long[] addresses = new long[channels.length];
    for (int i = 0; i < addresses.length; i++) {
      addresses[i] = channels[i].address;
    }
    int ready = peek(addresses, nanos);
    Reference.reachabilityFence(channels);
    return ready;
  }

  @Override
  void close(Channel<?> channel) {
    checkedUnlessClosed(channel.address, ask(channel, Verb.CLOSE, 0, null), 0);
  }

  @Override
  boolean isClosed(Channel<?> channel) {
    return (checkedUnlessClosed(channel.address, ask(channel, Verb.INSPECT, 0, null), IS_CLOSED) & IS_CLOSED) != 0;
  }

  @Override
  int nodeOf(Channel<?> channel) {
    return checked(channel.address, ask(channel, Verb.INSPECT, 0, null)) % IS_SWAPPED;
  }

  @Override
  int nextNode() {
    return nextNodeInTurn();
  }

  @Override
  void serve(Service<?> service, int node) {
    checked(service.address(), ask(service.channel(), Verb.SERVE, node, service));
  }

  @Override
  void move(Channel<?> channel, int node) {
    checked(channel.address, ask(channel, Verb.MOVE, node, null));
  }

  @Override
  void swapOut(Channel<?> channel) {
    checked(channel.address, ask(channel, Verb.SWAP_OUT, 0, null));
  }

  @Override
  boolean isSwapped(Channel<?> channel) {
    return (checked(channel.address, ask(channel, Verb.INSPECT, 0, null)) & IS_SWAPPED) != 0;
  }

  @Override
  boolean join(Channel<?> channel) {
    return ask(channel, Verb.JOIN, 0, null) != -Status.NOT_NOW.ordinal();
  }

  /** An end that nothing refers to is dropped, so the channel must live until the answer has come. */
  private static int ask(Channel<?> channel, Verb verb, int node, Service<?> service) {
    int answer = request(channel.address, verb.ordinal(), node, service);
    Reference.reachabilityFence(channel);
    return answer;
  }

  /** An answer is a result, or a status negated. The VM calls this too. */
  private static int checked(long address, int answer) {
    if (answer < 0) {
      throw Status.values()[-answer].toException(address);
    }
    return answer;
  }

  private static int checkedUnlessClosed(long address, int answer, int ifClosed) {
    return answer == -Status.CLOSED.ordinal() ? ifClosed : checked(address, answer);
  }

  /** The VM calls this on each thread that it starts for handlers. */
  private static void beginCarrier() {
    Thread.currentThread().setContextClassLoader(ClassLoader.getSystemClassLoader());
  }

  private static long openEnd(Class<?> type, int capacity) {
    throw needsCluster();
  }

  private static void abandonAfter(Channel<?> channel, long address) {
    throw needsCluster();
  }

  private static long reserveRange(Class<?> type, int count) {
    throw needsCluster();
  }

  private static int carries(long address, Class<?> type) {
    throw needsCluster();
  }

  private static void bindFaultingAddress(int capacity) {
    throw needsCluster();
  }

  private static int put(long address, Object value, long nanos) {
    throw needsCluster();
  }

  private static Object take(long address, long nanos) {
    throw needsCluster();
  }

  private static int peek(long[] addresses, long nanos) {
    throw needsCluster();
  }

  private static int request(long address, int verb, int node, Service<?> service) {
    throw needsCluster();
  }

  private static int nextNodeInTurn() {
    throw needsCluster();
  }

  private static UnsupportedOperationException needsCluster() {
    return new UnsupportedOperationException("only `vm cluster` has this exchange");
  }
}
