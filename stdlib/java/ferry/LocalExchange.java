package ferry;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/**
 * The exchange of a stock JVM and of {@code vm run}: one node, one table and one lock. It is short enough to serve as
 * the specification of the cluster's.
 */
final class LocalExchange extends Exchange {
  /** What the VM traces and counts. It gets this enum from cmake/java_api.cmake. Only a cluster has the last three. */
  enum Event { OPEN, SEND, CLOSE, TRANSLATION, FAULT, SWAP_IN, SWAP_OUT, STALL, FAILURE, MOVE, CACHE_HIT, RECALL }

  private record Reservation(Class<?> type, int count, BitSet wasBound) {}

  // No address that is issued, here or in a cluster, fits in so many bits.
  private static final int RESERVED_BITS = 32;
  private static final long FIRST_ADDRESS = 1L << RESERVED_BITS;

  final ReentrantLock lock = new ReentrantLock();
  private final LocalSlots slots = new LocalSlots(this);
  private final ArrayDeque<LocalEnd> changed = new ArrayDeque<>();
  // Only the ends whose address the program has. The collector frees any other with its last reference.
  private final Map<Long, LocalEnd> table = new HashMap<>();
  private final TreeMap<Long, Reservation> reservations = new TreeMap<>();
  // The unbound addresses whose faults are being handled, and how to wait for that.
  private final Map<Long, Condition> faulting = new HashMap<>();
  private long nextAddress = FIRST_ADDRESS;

  @Override
  <T> Channel<T> open(Class<?> type, int capacity) {
    LocalEnd end = locked(() -> newEnd(nextAddress++, type, capacity));
    return new Channel<>(end.address, type, end, false);
  }

  @Override
  long reserve(Class<?> type, int count) {
    return locked(() -> {
      reservations.put(nextAddress, new Reservation(type, count, new BitSet()));
      nextAddress += count;
      return nextAddress - count;
    });
  }

  @Override
  <T> Channel<T> connect(long address, Class<?> type) {
    return locked(() -> {
      note(Event.TRANSLATION, address);
      if (address < FIRST_ADDRESS || address >= nextAddress) {
        throw Status.UNKNOWN.toException(address);
      }
      LocalEnd end = table.get(address);
      Class<?> declared = end != null ? end.type : isUnbound(address) ? rangeOf(address).getValue().type : null;
      if (declared != null && declared != type) {
        throw wrongType(address, type);
      }
      return new Channel<>(address, type, end, true);
    });
  }

  @Override
  void bind(long address, int capacity) {
    locked(() -> {
      Map.Entry<Long, Reservation> range = rangeOf(address);
      range.getValue().wasBound.set((int) (address - range.getKey()));
      faulting.remove(address).signalAll();
      return table.put(address, newEnd(address, range.getValue().type, capacity));
    });
  }

  @Override
  void publish(Channel<?> channel) {
    locked(() -> channel.end.isSpent() ? null : table.put(channel.address, channel.end));
  }

  @Override
  boolean send(Channel<?> channel, Object value, long nanos) {
    lock.lock();
    try {
      LocalEnd end = liveEndOf(channel);
      if (nanos == FOREVER && !end.isClosed && slots.putsOff(end, value)) {
        return true;
      }
      slots.awaitOwnOutbox();
      boolean isReady = await(end.hasRoom, () -> end.isClosed || !end.isFull(), nanos);
      if (end.isClosed) {
        throw Status.CLOSED.toException(end.address);
      }
      if (isReady) {
        add(end, value);
      }
      return isReady;
    } finally {
      unlock();
    }
  }

  @Override
  Object receive(Channel<?> channel, long nanos) {
    lock.lock();
    try {
      LocalEnd end = liveEndOf(channel);
      await(end.hasMessage, end::isReady, nanos);
      if (end.unit != null || end.isSpent()) {
        throw(end.isSpent() ? Status.CLOSED : Status.SERVED).toException(end.address);
      }
      change(end);
      return end.queue.poll();
    } finally {
      unlock();
    }
  }

  @Override
  int awaitAny(Channel<?>[] channels, long nanos) {
    return locked(() -> {
      LocalEnd[] ends = new LocalEnd[channels.length];
      for (int i = 0; i < ends.length; i++) {
        try {
          ends[i] = liveEndOf(channels[i]);
        } catch (ChannelClosedException closed) {
          return i;
        }
      }
      watch(() -> firstReady(ends) >= 0, nanos, ends);
      return firstReady(ends);
    });
  }

  private static int firstReady(LocalEnd[] ends) {
    for (int i = 0; i < ends.length; i++) {
      if (ends[i].isReady()) {
        return i;
      }
    }
    return -1;
  }

  @Override
  void close(Channel<?> channel) {
    locked(() -> {
      LocalEnd end = endOf(channel);
      slots.awaitOwnOutbox();
      if (end != null) {
        close(end);
      }
      return null;
    });
  }

  @Override
  boolean isClosed(Channel<?> channel) {
    return locked(() -> {
      LocalEnd end = endOf(channel);
      return end == null || end.isClosed;
    });
  }

  @Override
  int nodeOf(Channel<?> channel) {
    locked(() -> liveEndOf(channel));
    return 0;
  }

  @Override
  int nextNode() {
    return 0;
  }

  @Override
  void serve(Service<?> service, int node) {
    locked(() -> {
      LocalEnd end = liveEndOf(service.channel());
      if (end.unit != null) {
        throw Status.SERVED.toException(end.address);
      }
      end.unit = new LocalSlots.Unit(service, end);
      end.hasMessage.signalAll();
      change(end);
      return table.put(end.address, end);
    });
  }

  @Override
  void move(Channel<?> channel, int node) {
    nodeOf(channel);
  }

  @Override
  void swapOut(Channel<?> channel) {
    locked(() -> change(liveEndOf(channel)).unit.wantsSwap = true);
  }

  @Override
  boolean isSwapped(Channel<?> channel) {
    return locked(() -> liveEndOf(channel).unit.isSwapped());
  }

  @Override
  boolean join(Channel<?> channel) {
    return locked(() -> {
      LocalEnd end = endOf(channel);
      return end == null || watch(end::isSpent, FOREVER, end);
    });
  }

  // --- The table. From here on the caller has the lock. ---

  private LocalEnd newEnd(long address, Class<?> type, int capacity) {
    note(Event.OPEN, address);
    return new LocalEnd(address, type, capacity, lock.newCondition(), lock.newCondition());
  }

  private Map.Entry<Long, Reservation> rangeOf(long address) {
    Map.Entry<Long, Reservation> range = reservations.floorEntry(address);
    return range != null && address - range.getKey() < range.getValue().count ? range : null;
  }

  private boolean isUnbound(long address) {
    Map.Entry<Long, Reservation> range = rangeOf(address);
    return range != null && !range.getValue().wasBound.get((int) (address - range.getKey()));
  }

  /** Null if the address is stale. An unbound one faults. */
  private LocalEnd endOf(Channel<?> channel) {
    if (channel.end != null) {
      return channel.end;
    }
    long address = channel.address;
    if (isUnbound(address)) {
      Condition handled = faulting.get(address);
      if (handled == null) {
        faulting.put(address, handled = lock.newCondition());
        slots.raiseFault(address, null);
      }
      Condition awaited = handled;
      slots.awaitWithoutSlot(awaited, () -> faulting.get(address) != awaited);
      if (isUnbound(address)) {
        throw Status.UNBOUND.toException(address);
      }
    }
    note(Event.TRANSLATION, address);
    return table.get(address);
  }

  private LocalEnd liveEndOf(Channel<?> channel) {
    LocalEnd end = endOf(channel);
    if (end == null || end.isSpent()) {
      throw Status.CLOSED.toException(channel.address);
    }
    return end;
  }

  void refuseIfUnbound(long address) {
    Condition handled = faulting.remove(address);
    if (handled != null) {
      handled.signalAll();
    }
  }

  // --- Changes, and waiting for them. ---

  void add(LocalEnd end, Object value) {
    change(end).queue.add(value);
    note(Event.SEND, end.address);
  }

  void close(LocalEnd end) {
    if (!end.isClosed) {
      note(Event.CLOSE, end.address);
      change(end).isClosed = true;
      end.hasRoom.signalAll();
      end.hasMessage.signalAll();
    }
  }

  /** For an end that is about to change. What follows from that is done before the lock is given up. */
  LocalEnd change(LocalEnd end) {
    changed.add(end);
    return end;
  }

  void settle() {
    do {
      for (LocalEnd end; (end = changed.poll()) != null;) {
        settle(end);
      }
      slots.fill();
    } while (!changed.isEmpty());
  }

  // One waiter is woken at a time. Whatever it then does is a change, which wakes the next.
  private void settle(LocalEnd end) {
    while (!end.stalled.isEmpty() && (end.isClosed || !end.isFull())) {
      Iterator<LocalSlots.Unit> stalled = end.stalled.iterator();
      LocalSlots.Unit first = stalled.next();
      stalled.remove();
      slots.sendOutbox(first);
    }
    if (end.unit != null) {
      slots.advance(end.unit);
    }
    if (!end.isFull()) {
      end.hasRoom.signal();
    }
    if (end.isReady()) {
      end.hasMessage.signal();
      end.watchers.forEach(Condition::signal);
    }
    if (end.isSpent()) {
      table.remove(end.address);
    }
  }

  private boolean watch(BooleanSupplier holds, long nanos, LocalEnd... ends) {
    Condition condition = lock.newCondition();
    for (LocalEnd end : ends) {
      end.watchers.add(condition);
    }
    try {
      return await(condition, holds, nanos);
    } finally {
      for (LocalEnd end : ends) {
        end.watchers.remove(condition);
      }
    }
  }

  /** Returns whether it holds. A handler's thread waits without its slot, and must then look again. */
  private boolean await(Condition condition, BooleanSupplier holds, long nanos) {
    long left = nanos;
    while (!holds.getAsBoolean()) {
      if (left <= 0 || Thread.currentThread().isInterrupted()) {
        return false;
      }
      slots.pause();
      try {
        if (holds.getAsBoolean()) {
          continue;
        }
        if (nanos == FOREVER) {
          condition.await();
        } else {
          left = condition.awaitNanos(left);
        }
      } catch (InterruptedException interrupt) {
        Thread.currentThread().interrupt();
      } finally {
        slots.resume();
      }
    }
    return true;
  }

  private <T> T locked(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } finally {
      unlock();
    }
  }

  void unlock() {
    try {
      settle();
    } finally {
      lock.unlock();
    }
  }

  static void note(Event event, long address) {
    note(event.ordinal(), address);
  }

  private static void note(int event, long address) {
    // Only Ferry has a trace and statistics.
  }
}
