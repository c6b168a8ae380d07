import ferry.Cluster;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleUnaryOperator;

/** What the tests of whole jobs run. The first argument names the scene. */
public class Remote {
  static volatile long lastReading = System.nanoTime();
  static volatile int turn;

  static <T> T on(int node, Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    Cluster.start(new Thread(task), node);
    try {
      return task.get();
    } catch (InterruptedException | ExecutionException e) {
      throw new IllegalStateException(e);
    }
  }

  static int lastNode() {
    return Cluster.size() - 1;
  }

  /** The last node reads a text that only node 0 has, and a megabyte goes there and back. */
  static void share(String marker) {
    byte[] text = marker.getBytes(StandardCharsets.US_ASCII);
    byte[] bulk = new byte[1 << 20];
    Arrays.fill(bulk, (byte) 1); // Zeros would not be sent.
    byte[][] copies = on(lastNode(), () -> new byte[][] {text.clone(), bulk.clone()});
    System.out.println(Arrays.equals(copies[0], text) && Arrays.equals(copies[1], bulk) ? "same" : "different");
  }

  /** The hook takes longer than a node needs to notice a signal or a loss, and then needs the last node. */
  static void awaitSignal() throws InterruptedException {
    int[] data = on(lastNode(), () -> new int[] {20, 1});
    Runtime.getRuntime().addShutdownHook(new Thread(() -> {
      try {
        Thread.sleep(Long.getLong("hook.millis", 1600));
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
      int first = data[0];
      System.out.println("hook " + on(lastNode(), () -> 2 * (first + data[1])));
    }));
    System.out.println("ready");
    Thread.sleep(Long.MAX_VALUE);
  }

  /** Prints how often its own handler is called. */
  static void countSignals() throws Exception {
    Class<?> signal = Class.forName("sun.misc.Signal");
    Class<?> handler = Class.forName("sun.misc.SignalHandler");
    AtomicInteger calls = new AtomicInteger();
    Object counter = java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {handler}, (self, method, words) -> {
      System.out.println(calls.incrementAndGet());
      return null;
    });
    signal.getMethod("handle", signal, handler)
        .invoke(null, signal.getConstructor(String.class).newInstance("USR1"), counter);
    System.out.println("ready");
    Thread.sleep(Long.MAX_VALUE);
  }

  static long hashOf(DoubleUnaryOperator function) {
    long hash = 0;
    for (int i = 1; i <= 30_000; i++) {
      hash = 31 * hash + Double.doubleToLongBits(function.applyAsDouble(i / 97.0));
    }
    return hash;
  }

  static String hashes() {
    DoubleUnaryOperator[] functions = {Math::sin, Math::cos, Math::tan, Math::exp, Math::log, Math::log10,
        x -> Math.pow(x, 1.7), x -> Math.pow(x, 0.5), x -> Math.pow(x, 2)};
    StringBuilder hashes = new StringBuilder();
    for (DoubleUnaryOperator function : functions) {
      hashes.append(hashOf(function)).append(' ');
    }
    return hashes.append(hashOf(Math::sqrt)).append(' ').append(hashOf(x -> x * x)).toString();
  }

  /** Counts the readings that are less than one that happened before them. */
  static int takeTurns(int rounds) throws InterruptedException {
    int faults = 0;
    for (int round = 0; round < rounds; round++) {
      while (turn % Cluster.size() != Cluster.node()) {
        Thread.sleep(1);
      }
      long earlier = lastReading;
      long now = System.nanoTime();
      faults += now - earlier < 0 ? 1 : 0;
      lastReading = now;
      turn++;
    }
    return faults;
  }

  static void compareClocks() throws Exception {
    Thread.sleep(1500);
    FutureTask<?>[] tasks = new FutureTask<?>[Cluster.size()];
    for (int node = 0; node < tasks.length; node++) {
      tasks[node] = new FutureTask<>(() -> takeTurns(20));
      Cluster.start(new Thread(tasks[node]), node);
    }
    for (FutureTask<?> task : tasks) {
      System.out.println(task.get());
    }
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "share" -> share(args[1]);
      case "await-signal" -> awaitSignal();
      case "count-signals" -> countSignals();
      case "clocks" -> compareClocks();
      default -> {
        for (int node = 0; node < Cluster.size(); node++) {
          System.out.println(on(node, Remote::hashes));
        }
      }
    }
  }
}
