import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.concurrent.CountDownLatch;

/** Hangs, crashes or fails in the way that the first argument names. */
final class Trouble {
  static final CountDownLatch STARTED = new CountDownLatch(3);
  static Object[] hoard;

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "hang" -> hang(args.length > 1);
      case "exit-after-input" -> {
        System.in.read();
        System.exit(3);
      }
      case "fault" -> touchAddressZero();
      case "null" -> System.out.println(lengthOfFirst(new String[1], 0));
      case "open" -> {
        String.class.getDeclaredField("value").setAccessible(true);
        System.out.println("opened");
      }
      case "arguments" ->
        System.out.println(java.lang.management.ManagementFactory.getRuntimeMXBean().getInputArguments());
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  static void hang(boolean fillsHeap) throws InterruptedException {
    Object lock = new Object();
    synchronized (lock) {
      for (String name : new String[] {"first", "second", "spinner"}) {
        new Thread(name.equals("spinner") ? Trouble::spin : Trouble::nap, name).start();
      }
      STARTED.await();
      System.out.println("hanging");
      try {
        while (fillsHeap) {
          hoard = new Object[] {hoard};
        }
      } catch (OutOfMemoryError full) {
        System.out.write('\n');
      }
      Thread.sleep(Long.MAX_VALUE);
    }
  }

  static void spin() {
    STARTED.countDown();
    while (true) {
    }
  }

  static void nap() {
    STARTED.countDown();
    while (true) {
      java.util.concurrent.locks.LockSupport.park();
    }
  }

  static void touchAddressZero() throws ReflectiveOperationException {
    Class<?> type = Class.forName("sun.misc.Unsafe");
    Field instance = type.getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    Method putInt = type.getMethod("putInt", long.class, int.class);
    putInt.invoke(instance.get(null), 0L, 1);
  }

  static int lengthOfFirst(String[] words, int position) {
    return words[position].length();
  }
}
