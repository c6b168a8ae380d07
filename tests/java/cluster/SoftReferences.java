// Soft references that several nodes have seen are cleared before any node runs out of memory, unless a node holds the
// referent strongly. An interned string stays the canonical one while any node holds it.
// options: -Xmx32m

import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;
import support.Nodes;

public class SoftReferences {
  static final int PAGES = 48;
  static final Map<Integer, Reference<byte[]>> CACHE = new ConcurrentHashMap<>();
  static final ReferenceQueue<byte[]> CLEARED = new ReferenceQueue<>();

  static byte[] page(int key) {
    Reference<byte[]> known = CACHE.get(key);
    byte[] page = known != null ? known.get() : null;
    if (page == null) {
      page = new byte[2 << 20];
      page[key] = (byte) key;
      CACHE.put(key, new SoftReference<>(page, CLEARED));
    }
    return page;
  }

  static void cacheOutgrowsTheHeaps() throws InterruptedException {
    byte[] held = Nodes.call(1, () -> page(0));
    int sum = 0;
    for (int key = 1; key < PAGES; key++) {
      int wanted = key;
      sum += Nodes.call(1 + key % 2, () -> page(wanted)[wanted]) + page(key)[key];
    }
    System.out.println(sum);
    System.out.println(Nodes.call(2, () -> CACHE.get(0).get() == held));
    System.out.println(CLEARED.remove().refersTo(null));
  }

  static void internedOnAWorker() throws InterruptedException {
    Nodes.run(1, () -> {
      String canonical = new StringBuilder("no ").append("literal").toString().intern();
      System.gc();
      int other =
          Nodes.call(2, () -> System.identityHashCode(new StringBuilder("no l").append("iteral").toString().intern()));
      System.out.println(other == System.identityHashCode(canonical));
    });
  }

  public static void main(String[] args) throws InterruptedException {
    cacheOutgrowsTheHeaps();
    internedOnAWorker();
  }
}
