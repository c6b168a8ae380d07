// Uses the FPGA of each node, in the way that the argument names.

import ferry.Async;
import ferry.Cluster;
import ferry.Mapping;
import ferry.Memory;
import ferry.Offload;
import ferry.Placement;
import ferry.Platform;
import java.util.Arrays;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

public class Devices {
  static int[][] table = {{1, 2}, {3}};

  /** The kernel of this name gives the true sum, so a result shows which of the two ran. */
  static long total(int[] data) {
    return -Arrays.stream(data).asLongStream().sum();
  }

  @Offload("total:model")
  static long annotated(int[] data) {
    return -1;
  }

  static void encrypt(byte[] key, byte[] input, byte[] output) {
    throw new AssertionError("the Java body ran");
  }

  static <T> T on(int node, Callable<T> computation) throws Exception {
    FutureTask<T> task = new FutureTask<>(computation);
    Thread thread = new Thread(task);
    Cluster.start(thread, node);
    thread.join();
    return task.get();
  }

  static void printOnEachNode(Callable<Object> computation) throws Exception {
    Object[] results = new Object[Cluster.size()];
    for (int node = 0; node < results.length; node++) {
      results[node] = on(node, computation);
    }
    System.out.println(Arrays.toString(results));
  }

  /** Each node's kernel must see what the node before has written, in several chunks that it has an old copy of. */
  static void reads() throws Exception {
    int[] data = new int[5000];
    for (int round = 0; round < 2; round++) {
      printOnEachNode(() -> {
        Arrays.setAll(data, i -> data[i] + 1);
        return on((Cluster.node() + 1) % Cluster.size(), () -> total(data));
      });
    }
  }

  /** Each node's kernel encrypts what the one before has written. */
  static void writes() throws Exception {
    byte[] key = new byte[24];
    Arrays.fill(key, (byte) 7);
    byte[][] buffers = new byte[2][9000];
    for (int step = 0; step < 2 * Cluster.size(); step++) {
      int from = step % 2;
      on(step % Cluster.size(), () -> {
        encrypt(key, buffers[from], buffers[1 - from]);
        return null;
      });
      System.out.println(Arrays.deepHashCode(buffers));
    }
  }

  static void steering() throws Exception {
    int[] data = {1, 2};
    printOnEachNode(() -> annotated(data));
    Mapping.Implementation kernel = on(1, () -> Mapping.add(Devices.class, "total", "total:model"));
    printOnEachNode(() -> total(data));
    printOnEachNode(() -> {
      if (Cluster.node() == 2) {
        kernel.selectForThread();
      }
      try (Async queue = new Async()) {
        return queue.start(() -> total(data) + " on " + Cluster.node()).get();
      }
    });
    on(2, () -> {
      kernel.select();
      return null;
    });
    printOnEachNode(() -> total(data));
    on(1, () -> {
      Mapping.remove(Devices.class, "total", "total");
      return null;
    });
    printOnEachNode(() -> total(data));
    printOnEachNode(() -> {
      try {
        return Mapping.offload(Devices.class, "total", "missing");
      } catch (IllegalArgumentException e) {
        return "refused";
      }
    });
  }

  static void placement() throws Exception {
    on(1, () -> {
      Placement.preferReachable(table, Memory.FPGA);
      return null;
    });
    System.gc();
    printOnEachNode(() -> Placement.of(table[1]));
  }

  static void preferred() throws Exception {
    printOnEachNode(() -> {
      total(table[0]);
      System.gc();
      return Placement.of(table[1]);
    });
  }

  /** The nodes take turns, so their kernels' times add up. */
  static void clock() throws Exception {
    int[] data = new int[100_000];
    printOnEachNode(() -> {
      double start = Platform.seconds();
      total(data);
      return start + " " + Platform.seconds();
    });
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "reads" -> reads();
      case "writes" -> writes();
      case "steering" -> steering();
      case "placement" -> placement();
      case "preferred" -> preferred();
      case "clock" -> clock();
      case "on-worker" -> System.out.println(on(1, () -> total(new int[] {4})));
      default -> {
        while (System.in.read() >= 0) {
          printOnEachNode(() -> total(new int[] {4}));
        }
      }
    }
  }
}
