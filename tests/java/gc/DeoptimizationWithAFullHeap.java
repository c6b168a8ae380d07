// An OutOfMemoryError sends a compiled frame to the interpreter, which needs room for the objects that were never made.
// options: -Xmx8m
// modes: off blocking background

import java.util.*;

public class DeoptimizationWithAFullHeap {
  record Link(Link next, int value) {}

  static final int DEPTH = 150;
  static final Object OUTER = new Object();
  static final Object[] LOCKS = new Object[DEPTH];
  static final List<Integer> VALUES = new ArrayList<>();
  static final Object[] KEPT = new Object[DEPTH];
  static Link links;
  static int entries;
  static int finallies;

  static synchronized void addAll() {
    entries++;
    try {
      synchronized (OUTER) {
        for (Integer value : VALUES) {
          links = new Link(links, value);
        }
      }
    } finally {
      finallies++;
    }
  }

  // Each handler keeps its frame's array, so that in the end there is no room for the next, whatever was set aside.
  static synchronized long descend(int depth, boolean fills) {
    long[] scratch = new long[16];
    scratch[1] = depth;
    synchronized (LOCKS[depth]) {
      try {
        if (depth > 0) {
          scratch[2] = descend(depth - 1, fills);
        }
        while (depth == 0 && fills) {
          links = new Link(links, depth);
        }
      } catch (OutOfMemoryError full) {
        KEPT[depth] = scratch;
        throw full;
      }
    }
    return scratch[1] + scratch[2];
  }

  static void report(String label) {
    int held = 0;
    for (Object lock : LOCKS) {
      held += Thread.holdsLock(lock) ? 1 : 0;
    }
    System.out.println(label + ": " + held + " " + Thread.holdsLock(OUTER) + " "
        + Thread.holdsLock(DeoptimizationWithAFullHeap.class));
  }

  static void fill() {
    while (true) {
      addAll();
    }
  }

  public static void main(String[] args) {
    for (int index = 0; index < DEPTH; index++) {
      LOCKS[index] = new Object();
    }
    for (int value = 0; value < 20; value++) {
      VALUES.add(value);
    }
    for (int round = 0; round < 20_000; round++) {
      addAll();
      links = null;
      descend(5, false);
    }
    try {
      fill();
    } catch (OutOfMemoryError full) {
      links = null;
    }
    report("one frame");
    System.out.println("finally blocks skipped: " + (entries - finallies));
    try {
      descend(DEPTH - 1, true);
    } catch (OutOfMemoryError full) {
      links = null;
    }
    report("many frames");
  }
}
