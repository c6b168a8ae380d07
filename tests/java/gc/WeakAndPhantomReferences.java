// References are cleared and queued once their referent is unreachable, and follow it while it lives and moves.
// allow-jit: deoptimized

import java.lang.ref.*;
import java.util.*;

public class WeakAndPhantomReferences {
  static final class Tagged extends WeakReference<Object> {
    final int[] tag = {42};
    Tagged(Object referent, ReferenceQueue<Object> queue) {
      super(referent, queue);
    }
  }
  static Object strong;
  static boolean present(Reference<Object> reference) {
    return reference.get() != null;
  }
  public static void main(String[] args) throws Throwable {
    ReferenceQueue<Object> queue = new ReferenceQueue<>();
    strong = new int[] {5};
    Tagged weak = new Tagged(strong, queue);
    PhantomReference<Object> phantom = new PhantomReference<>(strong, queue);
    WeakReference<Object> cleared = new WeakReference<>(strong, queue);
    cleared.clear();
    int seen = 0;
    for (int i = 0; i < 30000; i++) {
      if (i % 10000 == 0) {
        System.gc();
      }
      seen += present(weak) ? 1 : 0;
    }
    System.out.println(seen + " " + (weak.get() == strong) + " " + phantom.get() + " " + phantom.refersTo(strong) + " "
        + queue.poll());
    strong = null;
    System.out.println(Await.collected(() -> !present(weak) && phantom.refersTo(null)));
    Set<Reference<?>> queued = new HashSet<>(List.of(queue.remove(), queue.remove()));
    System.out.println(queued.equals(Set.of(weak, phantom)) + " " + queue.poll() + " " + weak.tag[0] + " "
        + weak.enqueue() + " " + cleared.enqueue());
    Map<Object, Integer> map = new WeakHashMap<>();
    List<Object> keys = new ArrayList<>();
    for (int i = 0; i < 1000; i++) {
      Object key = i % 100 == 1 ? new byte[300000] : new Object();
      map.put(key, i);
      if (i % 10 == 0) {
        keys.add(key);
      }
    }
    System.out.println(Await.collected(() -> map.size() == 100) + " " + map.get(keys.get(7)) + " " + keys.size());
    WeakReference<String> interned = new WeakReference<>(Long.toString(987654321987L).intern());
    System.out.println(Await.collected(() -> interned.get() == null));
  }
}
