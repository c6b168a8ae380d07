// Methods that their kernels stand in for more or less well. Each argument names a case, which prints what it sees.

import ferry.Offload;
import ferry.Requires;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Semaphore;

public class Checked {
  static int negatives;
  static final int[] LENGTHS = new int[8];
  int calls;

  static int exact(int[] in, int[] out, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += out[i] = in[i] - in[i - 1];
    }
    return sum;
  }

  @Offload("differences")
  static int annotated(int[] in, int[] out, int from, int to) {
    return exact(in, out, from, to);
  }

  static int other(int[] in, int[] out, int from, int to) {
    int sum = exact(in, out, from, to);
    if (to == 4) {
      out[2]++;
    }
    return sum;
  }

  static int noteSign(int sum) {
    if (sum < 0) {
      negatives++;
    }
    return sum;
  }

  static int counting(int[] in, int[] out, int from, int to) {
    return noteSign(exact(in, out, from, to));
  }

  static int tallying(int[] in, int[] out, int from, int to) {
    LENGTHS[to]++;
    return exact(in, out, from, to);
  }

  int remembering(int[] in, int[] out, int from, int to) {
    calls++;
    return exact(in, out, from, to);
  }

  static int printing(int[] in, int[] out, int from, int to) {
    System.out.println("from " + from);
    return exact(in, out, from, to);
  }

  static int throwing(int[] in, int[] out, int from, int to) {
    out[from] = 77;
    throw new IllegalStateException("only in Java");
  }

  static int endless(int[] in, int[] out, int from, int to) {
    return to == 0 ? 0 : 1 + endless(in, out, from, to);
  }

  static float[] halve(float[] values, float noise) {
    float[] halves = new float[values.length];
    for (int i = 0; i < halves.length; i++) {
      halves[i] = values[i] / 2;
    }
    return halves;
  }

  @Requires(error = 0.01)
  static float[] halveRoughly(float[] values, float noise) {
    return halve(values, noise);
  }

  static int positives(int[] in, int[] out) {
    int count = 0;
    for (int value : in) {
      if (value > 0) {
        out[count++] = value;
      }
    }
    return count;
  }

  static void add(int[] a, int[] b, int[] sum) {
    for (int i = 0; i < sum.length; i++) {
      sum[i] = a[i] + b[i];
    }
  }

  static void brighten(byte[] src, byte[] dst, int amount) {
    for (int i = 0; i < dst.length; i++) {
      dst[i] = (byte) (src[i] + amount);
    }
  }

  static int[] squares(int length) {
    int[] values = new int[length];
    Arrays.setAll(values, i -> i * i);
    return values;
  }

  static void onThreads(int count, java.util.function.IntConsumer work) throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int number = 0; number < count; number++) {
      int own = number;
      threads.add(new Thread(() -> work.accept(own)));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** Each thread fills its own slice of one array, again and again. */
  static int slices() throws InterruptedException {
    int slice = 20_000;
    int[] out = new int[1 + 3 * slice];
    CyclicBarrier together = new CyclicBarrier(3);
    onThreads(3, own -> {
      int[] in = new int[out.length];
      for (int round = 1; round <= 10; round++) {
        for (int i = 0; i < in.length; i++) {
          in[i] = i * round;
        }
        try {
          together.await();
          exact(in, out, 1 + own * slice, 1 + (own + 1) * slice);
          together.await();
        } catch (Exception e) {
          throw new AssertionError(e);
        }
        if (out[1 + own * slice] != round) {
          System.out.println("a write was lost");
        }
      }
    });
    return Arrays.hashCode(out);
  }

  /** One thread asks for a slot, while another is in the middle of a call. Input says that the request has arrived. */
  static void goOnBesideAWait() throws InterruptedException, IOException {
    Semaphore calls = new Semaphore(0);
    Thread caller = new Thread(() -> {
      int[] in = squares(200_000);
      int[] out = new int[in.length];
      while (true) {
        exact(in, out, 1, in.length);
        calls.release();
      }
    });
    caller.setDaemon(true);
    caller.start();
    calls.acquire();
    Thread waiter = new Thread(() -> {
      for (int call = 0; call < 2; call++) { // `auto` tries Java first.
        halve(new float[50_000], 0);
      }
    });
    waiter.start();
    System.in.read();
    calls.drainPermits();
    for (int round = 0; round < 3; round++) {
      System.gc();
      calls.acquire();
    }
    System.out.println("went on");
    waiter.join();
  }

  static Object run(String name, int[] in, int[] out) throws InterruptedException, IOException {
    switch (name) {
      case "exact":
        return exact(in, out, 1, 5);
      case "annotated":
        return annotated(squares(50_000), new int[50_000], 1, 50_000);
      case "other":
        return other(in, out, 1, 3) + other(in, out, 1, 4);
      case "counting":
        return counting(in, out, 1, 5) + counting(new int[] {3, 1}, out, 1, 2) + " " + negatives;
      case "tallying":
        return tallying(in, out, 1, 5) + " " + LENGTHS[5];
      case "remembering":
        Checked receiver = new Checked();
        return receiver.remembering(in, out, 1, 5) + " " + receiver.calls;
      case "printing":
        return printing(in, out, 1, 5);
      case "throwing":
        return throwing(in, out, 1, 5);
      case "in-place":
        return exact(in, in, 1, 5);
      case "in-place-once":
        return exact(in, in, 2, 3);
      case "null":
        return exact(null, out, 1, 5);
      case "overrun":
        return exact(squares(40), out, 1, 40);
      case "far-overrun":
        return exact(in, out, 1, 2_000_000_000);
      case "endless":
        try {
          return endless(in, out, 1, 5);
        } catch (StackOverflowError e) {
          return "too deep";
        }
      case "halve":
        return Arrays.toString(halve(new float[] {2, 100}, 0.25f));
      case "halve-roughly":
        return Arrays.toString(halveRoughly(new float[] {2, 100}, 0.25f));
      case "halve-too-roughly":
        return Arrays.toString(halveRoughly(new float[] {2, 100}, 0.75f));
      case "last-dropped":
        return positives(new int[] {-1, 4, 0, 7, -2}, out);
      case "all-dropped":
        return positives(new int[] {-1}, out);
      case "output-full":
        return positives(new int[] {1, 2, 3, 4, 5, 6, 7, -1}, out);
      case "add":
        add(in, squares(7), out);
        return "";
      case "add-short":
        add(in, squares(5), out);
        return "";
      case "add-in-place":
        add(in, out, out);
        return "";
      case "brighten-short":
        brighten(new byte[5], new byte[7], 1);
        return "";
      case "slices":
        return slices();
      case "other-on-worker":
        onThreads(2, own -> {
          if (ferry.Cluster.node() != 0) {
            other(in, out, 1, 4);
          }
        });
        return "";
      case "beside-a-wait":
        goOnBesideAWait();
        return "";
      case "exit-0":
        System.exit(0);
        return "";
      case "exit-7":
        System.exit(7);
        return "";
      case "halt-0":
        Runtime.getRuntime().halt(0);
        return "";
      default:
        throw new AssertionError(name);
    }
  }

  public static void main(String[] args) throws InterruptedException, IOException {
    for (String name : args) {
      int[] in = squares(7);
      int[] out = new int[7];
      try {
        System.out.println(run(name, in, out));
      } catch (RuntimeException e) {
        System.out.println(e.getClass() + " "
            + Arrays.stream(e.getStackTrace()).filter(at -> at.getClassName().equals("Checked")).toList());
      }
      System.out.println(Arrays.toString(in) + " " + Arrays.toString(out));
    }
  }
}
