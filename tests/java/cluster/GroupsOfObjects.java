// Small objects that are shared together form groups. Each still has its own identity, monitor and lifetime, and nodes
// may write its fields, or its neighbours, at the same time.

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.BrokenBarrierException;
import java.util.concurrent.CyclicBarrier;

public class GroupsOfObjects {
  static final int COUNT = 600;
  static final int THREADS = 4;
  static final VarHandle COUNTER = counterHandle();

  static final class Cell {
    byte first;
    byte second;
    char third;
    long fourth;
    int counter;
    Object link;
    final short[] parts = new short[5];
  }

  static VarHandle counterHandle() {
    try {
      return MethodHandles.lookup().findVarHandle(Cell.class, "counter", int.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }

  static void await(CyclicBarrier barrier) {
    try {
      barrier.await();
    } catch (InterruptedException | BrokenBarrierException e) {
      throw new AssertionError(e);
    }
  }

  static Cell[] newCells() {
    Cell[] cells = new Cell[COUNT];
    Arrays.setAll(cells, index -> new Cell());
    return cells;
  }

  static void hashesAgree() throws Throwable {
    Cell[] cells = newCells();
    int[][] hashes = new int[THREADS + 1][COUNT];
    for (int i = 0; i < COUNT; i += 3) {
      hashes[THREADS][i] = System.identityHashCode(cells[i]);
    }
    Await.threads(THREADS, own -> Arrays.setAll(hashes[own], i -> System.identityHashCode(cells[i])));
    System.gc();
    boolean agree = true;
    for (int i = 0; i < COUNT; i++) {
      for (int own = 0; own < (i % 3 == 0 ? THREADS + 1 : THREADS); own++) {
        agree &= hashes[own][i] == System.identityHashCode(cells[i]);
      }
    }
    System.out.println(
        "hashes agree " + agree + ", differ " + (Arrays.stream(hashes[0]).distinct().count() > COUNT - 10));
  }

  static void fieldsHaveTheirOwnWriters() throws Throwable {
    Cell[] cells = newCells();
    CyclicBarrier barrier = new CyclicBarrier(THREADS);
    long[] sums = new long[THREADS];
    Await.threads(THREADS, own -> {
      for (int round = 1; round <= 4; round++) {
        for (int i = 0; i < COUNT; i++) {
          Cell cell = cells[i];
          cell.parts[own] += (short) round;
          switch (own) {
            case 0 -> cell.first++;
            case 1 -> cell.second -= (byte) 2;
            case 2 -> cell.third += (char) round;
            default -> cell.fourth += 1L << 33;
          }
          if ((i + round) % THREADS == own) {
            cell.link = new int[] {i, round};
          }
        }
        await(barrier);
        if (own == round % THREADS && round == 2) {
          System.gc();
        }
        for (Cell cell : cells) {
          int[] link = (int[]) cell.link;
          sums[own] +=
              cell.first + cell.second + cell.third + cell.fourth + link[0] * link[1] + cell.parts[THREADS - 1 - own];
        }
        await(barrier);
      }
    });
    System.out.println("fields " + Arrays.toString(sums));
  }

  static void membersAreLockedAndAtomic() throws Throwable {
    Cell[] cells = newCells();
    Await.threads(THREADS, own -> {
      for (int step = 0; step < 40; step++) {
        Cell locked = cells[300 + (step * 7 + own) % 10];
        synchronized (locked) {
          locked.fourth++;
        }
        COUNTER.getAndAdd(cells[500 + step % 5], 1);
        cells[505 + own].first++;
      }
    });
    long sum = 0;
    for (Cell cell : cells) {
      sum += cell.fourth + 1000L * cell.counter + 1_000_000L * cell.first;
    }
    System.out.println("locked and atomic " + sum);
  }

  static List<WeakReference<Cell>> dropAllButEveryTenth(Cell[] cells) {
    List<WeakReference<Cell>> references = new ArrayList<>();
    for (int i = 0; i < COUNT; i++) {
      if (i % 10 != 0) {
        references.add(new WeakReference<>(cells[i]));
        cells[i] = null;
      }
    }
    return references;
  }

  static void membersDieAlone() throws Throwable {
    Cell[] cells = newCells();
    Await.threads(THREADS, own -> {
      for (int i = own; i < COUNT; i += THREADS) {
        cells[i].counter = i;
      }
    });
    List<WeakReference<Cell>> references = dropAllButEveryTenth(cells);
    System.out.println("died " + Await.collected(() -> references.stream().allMatch(weak -> weak.refersTo(null))));
    long[] sums = new long[THREADS];
    Await.threads(THREADS, own -> {
      for (int i = 0; i < COUNT; i += 10) {
        cells[i].parts[own] = 1;
        sums[own] += cells[i].counter;
      }
    });
    System.out.println("survivors " + Arrays.toString(sums) + Arrays.toString(cells[COUNT - 10].parts));
  }

  public static void main(String[] args) throws Throwable {
    hashesAgree();
    fieldsHaveTheirOwnWriters();
    membersAreLockedAndAtomic();
    membersDieAlone();
  }
}
