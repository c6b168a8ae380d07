// Monitors taken by inlined synchronized methods, one on an object that never escapes, are still held afterwards.
// expect-jit: deoptimized
public class DeoptimizationWithInlinedMonitors {
  static final class Counter {
    int count;
    synchronized int add(Counter other, int i) {
      count++;
      return other == null ? probe(i) : other.add(null, i) + held(i);
    }
    int held(int i) {
      return i < 0 && Thread.holdsLock(this) ? 1000 : 0;
    }
    int probe(int i) {
      if (i == -2) {
        throw new IllegalStateException();
      }
      if (i < 0) {
        notifyAll();
        System.gc();
      }
      return count + held(i);
    }
  }
  static final Counter SHARED = new Counter();
  static int run(int i) {
    Counter local = new Counter();
    synchronized (local) {
      return SHARED.add(local, i) + local.held(i);
    }
  }
  public static void main(String[] args) throws Throwable {
    for (int rare = -1; rare >= -2; rare--) {
      long total = 0;
      for (int i = 0; i < 15000; i++) {
        total += run(i);
      }
      try {
        System.out.println(total + " " + run(rare));
      } catch (IllegalStateException e) {
        System.out.println(total + " thrown");
      }
      System.out.println(Thread.holdsLock(SHARED));
    }
    Await.threads(1, index -> System.out.println(run(0) + " " + SHARED.count));
  }
}
