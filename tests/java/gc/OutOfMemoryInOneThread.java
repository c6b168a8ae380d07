// A thread that dies of OutOfMemoryError releases its monitor and its data, and the others carry on.
// options: -Xmx16m
// allow-jit: deoptimized

import java.util.*;

public class OutOfMemoryInOneThread {
  static final Object LOCK = new Object();
  static void hoard() {
    List<long[]> kept = new ArrayList<>();
    synchronized (LOCK) {
      for (;;) {
        kept.add(new long[2000]);
      }
    }
  }
  public static void main(String[] args) throws Throwable {
    for (int i = 0; i < 3; i++) {
      Thread thread = new Thread(OutOfMemoryInOneThread::hoard);
      thread.setUncaughtExceptionHandler((dead, thrown) -> System.out.println(thrown.getClass().getName()));
      thread.start();
      thread.join();
      synchronized (LOCK) {
        System.out.println(new byte[4 << 20].length);
      }
    }
  }
}
