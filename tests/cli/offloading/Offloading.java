// Workloads around two mappable methods. The first argument picks one.

import ferry.Mapping;
import ferry.Memory;
import ferry.Offload;
import ferry.Placement;
import ferry.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

public class Offloading {
  static int[][] table = new int[20][20];
  static volatile Object sink;

  /** Unlike any kernel, so that the result tells which of the two ran. */
  static int first(int[] data, int mode) {
    return -data[0];
  }

  static int first(String overload) {
    return 0;
  }

  @Offload("misbehaving:model")
  static int annotated(int[] data, int mode) {
    return -data[0];
  }

  @Offload("misbehavin")
  static int misspelt(int[] data, int mode) {
    return -data[0];
  }

  static int align(byte[] a, byte[] b, int[][] matrix, int open, int extend) {
    return -1;
  }

  static long sumOfFirsts(int[] data, int calls, int remapAt) {
    long sum = 0;
    for (int i = 0; i < calls; i++) {
      if (i == remapAt) {
        Mapping.offload(Offloading.class, "first", "misbehaving:model");
      }
      sum += first(data, 0);
    }
    return sum;
  }

  static void remap() {
    int[] data = {1};
    for (int round = 0; round < 300; round++) {
      sumOfFirsts(data, 1000, -1);
    }
    System.out.println(sumOfFirsts(data, 100_000, 60_000));
    System.out.println(sumOfFirsts(data, 100_000, -1));
    Mapping.restore(Offloading.class, "first");
    System.out.println(sumOfFirsts(data, 100_000, -1));
    try {
      Mapping.offload(Offloading.class, "frist", "misbehaving:model");
    } catch (IllegalArgumentException e) {
      System.out.println(e.getMessage());
    }
  }

  static byte[] residues(int length) {
    byte[] residues = new byte[length];
    new Random(length).nextBytes(residues);
    for (int i = 0; i < length; i++) {
      residues[i] = (byte) Math.floorMod(residues[i], 20);
    }
    return residues;
  }

  static int sumOfTable() {
    int sum = 0;
    for (int[] row : table) {
      for (int value : row) {
        sum += value;
      }
    }
    return sum;
  }

  /** Calls of the kernel and passes of the host take turns. */
  static void alternate(int rounds, int calls, int passes) {
    byte[] a = residues(300);
    for (int round = 0; round < rounds; round++) {
      for (int call = 0; call < calls; call++) {
        align(a, a, table, 11, 1);
      }
      for (int pass = 0; pass < passes; pass++) {
        sumOfTable();
      }
    }
    System.out.println(Placement.of(table) + " " + Placement.of(table[3]) + " " + Placement.of(a));
    System.gc();
    System.gc();
    System.out.println(Placement.of(table));
  }

  static void freshData(int calls) {
    byte[] a = residues(300);
    for (int call = 0; call < calls; call++) {
      align(a, a, new int[20][20], 11, 1);
    }
  }

  static void overflow() {
    List<long[]> kept = new ArrayList<>();
    try {
      while (true) {
        kept.add(new long[1 << 17]);
      }
    } catch (OutOfMemoryError e) {
      int mebibytes = kept.size();
      kept.subList(0, 4).clear();
      System.out.println(mebibytes + " " + kept.stream().anyMatch(array -> Placement.of(array) == Memory.FPGA));
    }
  }

  /** Two threads compute side by side, so together they take the modelled time of one. */
  static void parallel() throws InterruptedException {
    Runnable work = () -> IntStream.range(0, 3000).forEach(pass -> sumOfTable());
    work.run();
    double start = Platform.seconds();
    work.run();
    double alone = Platform.seconds() - start;
    List<Thread> threads = List.of(new Thread(work), new Thread(work));
    start = Platform.seconds();
    threads.forEach(Thread::start);
    while (threads.stream().anyMatch(Thread::isAlive)) {
      Thread.sleep(20);
    }
    System.out.println(Math.round(10 * (Platform.seconds() - start) / alone));
  }

  /** The first line has the matrix, each other one a protein. Prints the score of the first with each, in parallel. */
  static void scores(Path file) throws IOException {
    List<int[]> rows = Files.readAllLines(file)
                           .stream()
                           .map(line -> java.util.Arrays.stream(line.split(" ")).mapToInt(Integer::parseInt).toArray())
                           .toList();
    int size = (int) Math.sqrt(rows.get(0).length);
    int[][] matrix = new int[size][];
    java.util.Arrays.setAll(matrix, row -> java.util.Arrays.copyOfRange(rows.get(0), row * size, (row + 1) * size));
    Placement.preferReachable(matrix, Memory.FPGA);
    Thread allocator = new Thread(() -> {
      while (true) {
        sink = new int[8];
        java.util.concurrent.locks.LockSupport.parkNanos(20_000);
      }
    });
    allocator.setDaemon(true);
    allocator.start();
    rows.stream()
        .skip(1)
        .parallel()
        .map(row -> align(bytes(rows.get(1)), bytes(row), matrix, 11, 1))
        .forEachOrdered(System.out::println);
  }

  static byte[] bytes(int[] values) {
    byte[] bytes = new byte[values.length];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) values[i];
    }
    return bytes;
  }

  static void modes(String[] args) {
    for (int i = 1; i < args.length; i++) {
      System.out.println(first(new int[] {7}, Integer.parseInt(args[i])));
    }
  }

  static void badAlignments() {
    int[][] huge = {{30_000}};
    System.out.println(align(new byte[300], new byte[300], huge, 11, 1));
    System.out.println(align(new byte[] {20}, new byte[1], table, 11, 1));
    System.out.println(align(null, new byte[1], table, 11, 1));
  }

  public static void main(String[] args) throws Exception {
    switch (args[0]) {
      case "remap" -> remap();
      case "annotated" -> System.out.println(annotated(new int[] {5}, 0) + " " + misspelt(new int[] {5}, 0));
      case "alternate" -> alternate(Integer.parseInt(args[1]), Integer.parseInt(args[2]), Integer.parseInt(args[3]));
      case "fresh" -> freshData(Integer.parseInt(args[1]));
      case "overflow" -> overflow();
      case "parallel" -> parallel();
      case "scores" -> scores(Path.of(args[1]));
      case "modes" -> modes(args);
      case "bad-alignments" -> badAlignments();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }
}
