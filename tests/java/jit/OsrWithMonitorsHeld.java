// A loop is replaced on the stack under three monitors, deoptimises, and leaves normally or by an exception.
// expect-jit: osr
// allow-jit: deoptimized
public class OsrWithMonitorsHeld {
  final Object inner = new Object();
  synchronized long spin(int rounds, int failAt) {
    long total = 0;
    synchronized (inner) {
      synchronized (this) {
        for (int i = 0; i < rounds; i++) {
          total += i ^ total >> 3;
          if (i == 70000) {
            System.gc();
            System.out.println("held: " + Thread.holdsLock(this) + " " + Thread.holdsLock(inner));
            inner.notifyAll();
          }
          if (i == failAt) {
            throw new IllegalStateException(Long.toString(total));
          }
        }
      }
    }
    System.out.println("after the blocks: " + Thread.holdsLock(this) + " " + Thread.holdsLock(inner));
    return total;
  }
  static synchronized long spinStatic() {
    long total = 0;
    for (int i = 0; i < 100000; i++) {
      total += i;
    }
    return total;
  }
  public static void main(String[] args) throws Throwable {
    OsrWithMonitorsHeld target = new OsrWithMonitorsHeld();
    System.out.println(target.spin(100000, -1));
    try {
      target.spin(100000, 90000);
    } catch (IllegalStateException e) {
      System.out.println(e.getMessage());
    }
    System.out.println(spinStatic());
    System.out.println(Thread.holdsLock(target) + " " + Thread.holdsLock(target.inner) + " "
        + Thread.holdsLock(OsrWithMonitorsHeld.class));
    Await.threads(1, index -> { synchronized (target) { synchronized (target.inner) { System.out.println("free for others " + spinStatic());
  }
}
});
}
}
