// Rounds of threads, allocation, class loading, traffic between nodes and kernel calls, all chosen by a seed.
//
// Arguments: SEED ROUNDS SECONDS. It stops after that many rounds or seconds. Lines that begin with "census" say what
// each node holds after a collection. All others depend only on the seed and the number of rounds.

import ferry.Channel;
import ferry.Cluster;
import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandles;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.function.LongUnaryOperator;

public class Soak {
  static final int PAIRS = 3;
  static final int PACKETS = 6;
  static final int ACCOUNTS = 16;
  static final int CENSUSES = 12;
  static final boolean HAS_KERNEL = Boolean.getBoolean("soak.kernel");

  /** Defined anew for each packet. */
  public static class Plugin implements LongUnaryOperator {
    static final long[] TABLE = new long[500];
    public Plugin(long factor) {
      Arrays.fill(TABLE, factor);
    }
    @Override
    public long applyAsLong(long value) {
      if (value < 0) {
        throw new IllegalArgumentException("negative");
      }
      return (value * TABLE[(int) (value % TABLE.length)] + 1) & Integer.MAX_VALUE;
    }
  }

  static final class PluginLoader extends ClassLoader {
    Class<?> define() {
      return defineClass(null, pluginBytes, 0, pluginBytes.length);
    }
  }

  /** The receiver ties it into a cycle that spans two nodes. */
  static final class Packet {
    LongUnaryOperator plugin;
    int[] data;
    String label;
    Object[] receipt;
  }

  record Tree(Tree left, Tree right) {
    static Tree of(int depth) {
      return depth == 0 ? new Tree(null, null) : new Tree(of(depth - 1), of(depth - 1));
    }
    int size() {
      return left == null ? 1 : 1 + left.size() + right.size();
    }
  }

  static byte[] pluginBytes;
  static final long[] balances = new long[ACCOUNTS];
  static final Map<Integer, Long> tallies = new ConcurrentHashMap<>();

  static long total(int[] data) {
    if (HAS_KERNEL) {
      throw new AssertionError("the kernel did not run");
    }
    return Arrays.stream(data).asLongStream().sum();
  }

  static Packet pack(SplittableRandom random) throws ReflectiveOperationException {
    Class<?> type = random.nextBoolean() ? new PluginLoader().define()
                                         : MethodHandles.lookup().defineHiddenClass(pluginBytes, false).lookupClass();
    Packet packet = new Packet();
    packet.plugin = (LongUnaryOperator) type.getConstructor(long.class).newInstance(random.nextLong(1, 1000));
    packet.data = random.ints(random.nextInt(8) == 0 ? 12_000 : 300, 0, 1000).toArray();
    packet.label = ("packet " + random.nextLong()).intern();
    return packet;
  }

  static long unpack(Packet packet, SplittableRandom random) {
    packet.receipt = new Object[] {packet, new byte[random.nextInt(20_000)]};
    long value = total(packet.data);
    // Now and then it runs long enough to be compiled.
    for (int calls = random.nextInt(40) == 0 ? 50_000 : 20; calls > 0; calls--) {
      value = packet.plugin.applyAsLong(value);
    }
    try {
      packet.plugin.applyAsLong(-1);
    } catch (IllegalArgumentException thrown) {
      value += thrown.getMessage().length() + Integer.signum(thrown.getStackTrace().length);
    }
    synchronized (balances) {
      balances[random.nextInt(ACCOUNTS)] += value;
    }
    tallies.merge(random.nextInt(ACCOUNTS), value, Long::sum);
    return value + packet.label.hashCode() + Tree.of(random.nextInt(8, 14)).size();
  }

  /** A failure ends the run, since another thread may be waiting for this one. */
  static <T> FutureTask<T> start(int node, Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(() -> {
      try {
        return work.call();
      } catch (Throwable thrown) {
        thrown.printStackTrace();
        Runtime.getRuntime().halt(1);
        throw thrown;
      }
    });
    Cluster.start(new Thread(task), node % Cluster.size());
    return task;
  }

  static long round(SplittableRandom random) throws Exception {
    List<FutureTask<Long>> tasks = new ArrayList<>();
    for (int pair = 0; pair < PAIRS; pair++) {
      Channel<Packet> channel = Channel.open(random.nextInt(1, 4));
      SplittableRandom sender = random.split();
      SplittableRandom receiver = random.split();
      tasks.add(start(random.nextInt(60), () -> {
        for (int count = 0; count < PACKETS; count++) {
          channel.send(pack(sender));
        }
        channel.close();
        return 0L;
      }));
      tasks.add(start(random.nextInt(60), () -> {
        long digest = 0;
        for (Packet packet : channel) {
          digest = digest * 31 + unpack(packet, receiver);
        }
        return digest;
      }));
    }
    long digest = 0;
    for (FutureTask<Long> task : tasks) {
      digest = digest * 31 + task.get();
    }
    return digest;
  }

  static void takeCensus(long rounds) throws Exception {
    // The second collection frees what the handlers of references let go after the first.
    for (int collections = 0; collections < 2; collections++) {
      System.gc();
      Thread.sleep(50);
    }
    for (int node = 0; node < Cluster.size(); node++) {
      Callable<String> count = () -> {
        long heapBytes = Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
        return "heap_bytes=" + heapBytes
            + " classes=" + ManagementFactory.getClassLoadingMXBean().getLoadedClassCount();
      };
      System.out.println("census rounds=" + rounds + " node=" + node + " " + start(node, count).get());
    }
  }

  static byte[] readPlugin() throws IOException {
    try (InputStream input = Soak.class.getResourceAsStream("Soak$Plugin.class")) {
      return input.readAllBytes();
    }
  }

  public static void main(String[] args) throws Exception {
    SplittableRandom random = new SplittableRandom(Long.parseLong(args[0]));
    long mostRounds = Long.parseLong(args[1]);
    double mostNanos = Double.parseDouble(args[2]) * 1e9;
    pluginBytes = readPlugin();
    long began = System.nanoTime();
    long digest = 0;
    long rounds = 0;
    for (int censuses = 0; censuses < CENSUSES;) {
      digest = digest * 31 + round(random);
      rounds++;
      double progress = Math.max((double) rounds / mostRounds, (System.nanoTime() - began) / mostNanos);
      if (progress * CENSUSES >= censuses + 1) {
        censuses = (int) (progress * CENSUSES);
        takeCensus(rounds);
      }
    }
    System.out.println("rounds " + rounds);
    System.out.println("digest " + digest);
    System.out.println("balances " + Arrays.toString(balances));
    System.out.println("tallies " + new TreeMap<>(tallies));
  }
}
