package ferry;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.Condition;

/** The queue of a channel outside a cluster. {@link LocalExchange}'s lock guards it. */
final class LocalEnd {
  final long address;
  final Class<?> type;
  final int capacity;
  final ArrayDeque<Object> queue = new ArrayDeque<>(0);
  boolean isClosed;
  LocalSlots.Unit unit; // Null without a service.

  final Condition hasRoom;
  final Condition hasMessage;
  // Selects and joins, each with a condition of its own.
  final List<Condition> watchers = new ArrayList<>();
  // The services whose outbox begins with a message for this channel, in the order in which they came.
  final Set<LocalSlots.Unit> stalled = new LinkedHashSet<>();

  LocalEnd(long address, Class<?> type, int capacity, Condition hasRoom, Condition hasMessage) {
    this.address = address;
    this.type = type;
    this.capacity = capacity;
    this.hasRoom = hasRoom;
    this.hasMessage = hasMessage;
  }

  boolean isFull() {
    return queue.size() >= capacity;
  }

  /** Whether a receive would return or throw at once. */
  boolean isReady() {
    return !queue.isEmpty() || isClosed || unit != null;
  }

  /** Whether nothing is left of it, so that its address is stale. */
  boolean isSpent() {
    return isClosed && queue.isEmpty() && (unit == null || unit.isDone());
  }
}
