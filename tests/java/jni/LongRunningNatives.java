// Native loops that free their references, threads that share an array, and a thread that leaves holding a monitor.
// allow-jit: deoptimized
// stress-every: 2000

import java.util.Arrays;

public class LongRunningNatives {
  /** How many different local references that many rounds of making and freeing them needed. */
  static native int distinctReferences(Object object, int rounds, boolean byFrames);
  /** Fills a range inside a critical section, which it leaves only when all four threads are in theirs. */
  static native void fillTogether(byte[] array, int start, int length, byte value);
  /** Runs and locks it on a thread that is attached as a daemon. */
  static native void lockAndDetach(Runnable lock);

  public static void main(String[] args) throws Throwable {
    System.loadLibrary("LongRunningNatives");
    System.out.println(distinctReferences("a", 100_000, false) < 100);
    System.out.println(distinctReferences("a", 100_000, true) < 100);

    byte[] shared = new byte[4 * 1001];
    Await.threads(4, index -> fillTogether(shared, index * 1001, index == 2 ? 0 : 1001, (byte) (index + 1)));
    System.out.println(Arrays.hashCode(shared));

    Runnable lock = () -> System.out.println("daemon: " + Thread.currentThread().isDaemon());
    lockAndDetach(lock);
    synchronized (lock) {
      System.out.println("released");
    }
  }
}
