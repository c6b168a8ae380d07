// A weak reference holds while any node can reach its referent, and is cleared and enqueued once none can.
// Thread-local values, which hang on weak references, stay with their threads.

import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.CountDownLatch;
import support.Nodes;

public class WeakReferences {
  static final ThreadLocal<int[]> COUNT = ThreadLocal.withInitial(() -> new int[1]);
  static final InheritableThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
  static volatile int[] handedOver;

  static void heldByAnotherNode() throws InterruptedException {
    ReferenceQueue<int[]> queue = new ReferenceQueue<>();
    handedOver = new int[] {42};
    Reference<int[]> weak = new WeakReference<>(handedOver, queue);
    CountDownLatch taken = new CountDownLatch(1);
    CountDownLatch checked = new CountDownLatch(1);
    Thread holder = Nodes.start(1, () -> {
      int[] onlyOnThisStack = handedOver;
      handedOver = null;
      taken.countDown();
      checked.await();
      System.out.println(onlyOnThisStack[0]);
    });
    taken.await();
    System.gc();
    Nodes.verdict("cleared while a worker held it", Nodes.call(2, () -> weak.get() == null));
    checked.countDown();
    holder.join();
    System.out.println(Await.collected(() -> weak.refersTo(null)) && Nodes.call(1, queue::remove) == weak);
  }

  static void cycleOverNodes() throws InterruptedException {
    Reference<Object[]> weak = Nodes.call(1, () -> {
      Object[] first = new Object[1];
      Nodes.run(2, () -> first[0] = new Object[] {first});
      return new WeakReference<>(first);
    });
    System.out.println(Await.collected(() -> weak.refersTo(null)));
  }

  static void privateToWorker() throws InterruptedException {
    Map<Object, String> map = new WeakHashMap<>();
    Object kept = new Object();
    map.put(kept, "kept");
    map.put(new Object(), "dropped");
    System.out.println(Await.collected(() -> map.size() == 1) ? map.get(kept) : "nothing was dropped");
  }

  static void threadLocals() throws InterruptedException {
    INHERITED.set("from main");
    String[] results = new String[4];
    Nodes.each(results.length, own -> {
      for (int i = 0; i <= own; i++) {
        COUNT.get()[0]++;
      }
      if (own == 0) {
        System.gc();
      }
      results[own] = List.of(INHERITED.get(), COUNT.get()[0]).toString();
      INHERITED.set("changed");
    });
    System.out.println(Arrays.toString(results));
    System.out.println(List.of(INHERITED.get(), COUNT.get()[0]));
  }

  public static void main(String[] args) throws InterruptedException {
    heldByAnotherNode();
    cycleOverNodes();
    Nodes.run(1, WeakReferences::privateToWorker);
    threadLocals();
  }
}
