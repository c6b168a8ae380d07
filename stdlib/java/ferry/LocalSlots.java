package ferry;

import ferry.LocalExchange.Event;
import java.util.ArrayDeque;
import java.util.concurrent.locks.Condition;
import java.util.function.BooleanSupplier;

/**
 * Runs the services and the fault handler outside a cluster, by the rules of dsm/channels/services.h and faults.h. The
 * caller has {@link LocalExchange}'s lock.
 */
final class LocalSlots {
  // A cluster gets these four from cmake/java_api.cmake.
  private static final int DEFAULT_SLOTS = 8;
  private static final int MESSAGES_PER_TURN = 64;
  private static final int LONGEST_OUTBOX = 256;
  private static final int MOST_PAUSED_FAULTS = 64;

  private static final int SLOTS =
      Channel.positive("number of slots", Integer.getInteger("ferry.slots", DEFAULT_SLOTS));

  private enum Phase { SWAPPED, FAULTED, ASIDE, QUEUED, RESIDENT, RUNNING, PAUSED, RESUMING }

  private record Letter(LocalEnd to, Object value) {}

  /** A service, as its node sees it. */
  static final class Unit {
    boolean wantsSwap;
    private final Service<Object> service;
    private final LocalEnd end;
    private final ArrayDeque<Letter> outbox = new ArrayDeque<>(0);
    private Phase phase = Phase.ASIDE;
    private int messagesThisTurn;
    private long refusedBy;
    private boolean hasFailed;
    private Condition resumed; // While its paused handler wants to go on.

    @SuppressWarnings("unchecked")
    Unit(Service<?> service, LocalEnd end) {
      this.service = (Service<Object>) service;
      this.end = end;
    }

    boolean isSwapped() {
      return wantsSwap || phase == Phase.SWAPPED || phase == Phase.FAULTED;
    }

    boolean isDone() {
      return !isBusy() && outbox.isEmpty() && refusedBy == 0;
    }

    private boolean isBusy() {
      return phase == Phase.FAULTED || phase.compareTo(Phase.RUNNING) >= 0;
    }
  }

  private final LocalExchange exchange;
  private final ArrayDeque<Unit> resident = new ArrayDeque<>();
  private final ArrayDeque<Unit> line = new ArrayDeque<>();
  private final ArrayDeque<Runnable> faults = new ArrayDeque<>();
  private final ArrayDeque<Carrier> idleForSlots = new ArrayDeque<>();
  private final ArrayDeque<Carrier> idleForFaults = new ArrayDeque<>();
  private int usedSlots;
  private int runningFaults;
  private int pausedFaults;

  LocalSlots(LocalExchange exchange) {
    this.exchange = exchange;
  }

  // --- Scheduling. ---

  void advance(Unit unit) {
    if (unit.resumed != null && unit.phase == Phase.PAUSED && unit.outbox.isEmpty()) {
      unit.phase = Phase.RESUMING;
      line.addFirst(unit);
    }
    if (unit.isBusy()) {
      return;
    }
    if (unit.hasFailed) {
      unit.refusedBy = 0;
    }
    if (unit.end.isSpent()) {
      leaveSlot(unit, Phase.ASIDE);
      return;
    }
    if (unit.wantsSwap) {
      unit.wantsSwap = false;
      swapOut(unit);
    }
    if (!unit.outbox.isEmpty()) {
      if (unit.phase == Phase.RESIDENT) {
        LocalExchange.note(Event.STALL, unit.end.address);
        leaveSlot(unit, Phase.ASIDE);
      }
    } else if (!unit.end.queue.isEmpty() || unit.refusedBy != 0) {
      schedule(unit);
    } else if (unit.phase == Phase.ASIDE && line.isEmpty() && usedSlots < SLOTS) {
      takeSlot(unit);
    } else if (unit.phase == Phase.ASIDE) {
      swapOut(unit);
    }
  }

  private void schedule(Unit unit) {
    if (unit.phase == Phase.RESIDENT && !line.isEmpty() && unit.messagesThisTurn >= MESSAGES_PER_TURN) {
      LocalExchange.note(Event.SWAP_OUT, unit.end.address);
      leaveSlot(unit, Phase.ASIDE);
    }
    if (unit.phase == Phase.RESIDENT) {
      startTask(unit);
    } else if (unit.phase == Phase.SWAPPED) {
      unit.phase = Phase.FAULTED;
      raiseFault(unit.end.address, unit);
    } else if (unit.phase == Phase.ASIDE) {
      unit.phase = Phase.QUEUED;
      line.add(unit);
    }
  }

  /** Gives a slot to the first in line, if there is one to give, and the next fault to its handler. */
  void fill() {
    if (!faults.isEmpty() && runningFaults == 0 && pausedFaults < MOST_PAUSED_FAULTS) {
      runningFaults++;
      hand(idleForFaults, null, faults.poll());
    }
    while (!line.isEmpty() && line.peek().phase != Phase.QUEUED && line.peek().phase != Phase.RESUMING) {
      line.poll();
    }
    if (line.isEmpty() || (usedSlots == SLOTS && resident.isEmpty())) {
      return;
    }
    if (usedSlots == SLOTS) {
      swapOut(resident.peek());
    }
    takeSlot(exchange.change(line.poll().end).unit);
  }

  private void takeSlot(Unit unit) {
    usedSlots++;
    LocalExchange.note(Event.SWAP_IN, unit.end.address);
    if (unit.phase == Phase.RESUMING) {
      unit.phase = Phase.RUNNING;
      unit.resumed.signal();
      unit.resumed = null;
    } else {
      unit.phase = Phase.RESIDENT;
      unit.messagesThisTurn = 0;
      resident.add(unit);
    }
  }

  private void leaveSlot(Unit unit, Phase next) {
    if (unit.phase == Phase.RUNNING || resident.remove(unit)) {
      usedSlots--;
    }
    unit.phase = next;
  }

  private void swapOut(Unit unit) {
    if (unit.phase != Phase.SWAPPED) {
      LocalExchange.note(Event.SWAP_OUT, unit.end.address);
    }
    leaveSlot(unit, Phase.SWAPPED);
  }

  // --- Tasks. Each runs without the lock, and takes it back by calling `Carrier.finish`. ---

  private void startTask(Unit unit) {
    resident.remove(unit);
    unit.phase = Phase.RUNNING;
    unit.messagesThisTurn++;
    long refusedBy = unit.refusedBy;
    unit.refusedBy = 0;
    Object message = refusedBy == 0 ? exchange.change(unit.end).queue.poll() : null;
    hand(idleForSlots, unit, () -> {
      boolean hasFailed = message != null ? unit.service.handle(message) : unit.service.handleRefusal(refusedBy);
      carrier().finish();
      unit.phase = Phase.RESIDENT;
      resident.add(exchange.change(unit.end).unit);
      if (hasFailed) {
        LocalExchange.note(Event.FAILURE, unit.end.address);
        unit.hasFailed = true;
        unit.end.queue.clear();
        exchange.close(unit.end);
      }
    });
  }

  /** Without a unit, the address is unbound. */
  void raiseFault(long address, Unit unit) {
    LocalExchange.note(Event.FAULT, address);
    faults.add(() -> {
      Fault.handle(address, unit == null ? null : unit.service);
      carrier().finish();
      runningFaults--;
      if (unit == null) {
        exchange.refuseIfUnbound(address);
      } else {
        exchange.change(unit.end).unit.phase = Phase.ASIDE;
        unit.wantsSwap = false;
      }
    });
  }

  // --- What a handler's sends and waits do. To any other thread these do nothing. ---

  /** Returns whether the message has gone into the outbox. */
  boolean putsOff(LocalEnd to, Object value) {
    Unit unit = ownUnit();
    if (unit == null || (unit.outbox.isEmpty() && !to.isFull())) {
      return false;
    }
    if (unit.refusedBy == 0) {
      unit.outbox.add(new Letter(to, value));
      unit.outbox.peek().to.stalled.add(unit);
    }
    if (unit.outbox.size() >= LONGEST_OUTBOX) {
      awaitOwnOutbox();
    }
    return true;
  }

  void sendOutbox(Unit unit) {
    exchange.change(unit.end);
    for (Letter letter; (letter = unit.outbox.peek()) != null; unit.outbox.poll()) {
      if (letter.to.isClosed) {
        unit.refusedBy = letter.to.address;
        unit.outbox.clear();
      } else if (letter.to.isFull()) {
        letter.to.stalled.add(unit);
        return;
      } else {
        exchange.add(letter.to, letter.value);
      }
    }
  }

  void awaitOwnOutbox() {
    Unit unit = ownUnit();
    if (unit != null && !unit.outbox.isEmpty()) {
      pause();
      resume();
    }
  }

  /** For any thread, and deaf to interrupts. */
  void awaitWithoutSlot(Condition condition, BooleanSupplier holds) {
    pause();
    while (!holds.getAsBoolean()) {
      condition.awaitUninterruptibly();
    }
    resume();
  }

  void pause() {
    Unit unit = ownUnit();
    if (unit != null) {
      LocalExchange.note(Event.STALL, unit.end.address);
      leaveSlot(unit, Phase.PAUSED);
    } else if (carrier() != null) {
      runningFaults--;
      pausedFaults++;
    }
    exchange.settle();
  }

  void resume() {
    Unit unit = ownUnit();
    if (unit != null) {
      Condition resumed = unit.resumed = exchange.lock.newCondition();
      exchange.change(unit.end);
      exchange.settle();
      while (unit.phase != Phase.RUNNING) {
        resumed.awaitUninterruptibly();
      }
    } else if (carrier() != null) {
      runningFaults++;
      pausedFaults--;
    }
  }

  // --- Threads. ---

  private static Carrier carrier() {
    return Thread.currentThread() instanceof Carrier carrier ? carrier : null;
  }

  private static Unit ownUnit() {
    Carrier carrier = carrier();
    return carrier == null ? null : carrier.unit;
  }

  private void hand(ArrayDeque<Carrier> idle, Unit unit, Runnable task) {
    Carrier carrier = idle.isEmpty() ? new Carrier(idle) : idle.pop();
    carrier.unit = unit;
    carrier.task = task;
    carrier.hasTask.signal();
    if (carrier.getState() == Thread.State.NEW) {
      carrier.start();
    }
  }

  /** There are more than slots only while handlers are paused. */
  private final class Carrier extends Thread {
    private final ArrayDeque<Carrier> idle;
    private final Condition hasTask = exchange.lock.newCondition();
    private Unit unit;
    private Runnable task;
    private boolean isSurplus;

    Carrier(ArrayDeque<Carrier> idle) {
      super(null, null, idle == idleForSlots ? "Ferry Slot" : "Ferry Faults", 0, false);
      this.idle = idle;
      setDaemon(true);
    }

    @Override
    public void run() {
      for (Runnable next = task; next != null; next = awaitTask()) {
        next.run();
      }
    }

    // It is idle before the task's end has any effect, so that it gets the next task itself.
    void finish() {
      exchange.lock.lock();
      unit = null;
      task = null;
      isSurplus = idle.size() >= SLOTS;
      if (!isSurplus) {
        idle.push(this);
      }
    }

    private Runnable awaitTask() {
      exchange.settle();
      while (task == null && !isSurplus) {
        hasTask.awaitUninterruptibly();
      }
      Runnable next = task;
      exchange.unlock();
      Thread.interrupted();
      return next;
    }
  }
}
