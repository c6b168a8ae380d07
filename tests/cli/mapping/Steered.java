// Runs the commands in its arguments, or else those on its input. It answers each with a line.

import ferry.Async;
import ferry.Mapping;
import ferry.Platform;
import ferry.Requires;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;

public class Steered {
  private static final AtomicLong CALLS = new AtomicLong();

  static long total(int[] data) {
    long sum = 0;
    for (int value : data) {
      sum += value;
    }
    return sum;
  }

  static long again(int[] data) {
    long sum = 0;
    for (int value : data) {
      sum += value;
    }
    return sum;
  }

  @Requires(latencyMicros = 0.5)
  static long hurried(int[] data) {
    return again(data);
  }

  static long largest(int[] data) {
    long largest = 0;
    for (int value : data) {
      largest = Math.max(largest, value);
    }
    return largest;
  }

  static int scale(int[] in, int[] out, int factor) {
    int sum = 0;
    for (int i = 0; i < in.length; i++) {
      sum += out[i] = in[i] * factor;
    }
    return sum;
  }

  private static int[] ramp(int length) {
    int[] data = new int[length];
    for (int i = 0; i < length; i++) {
      data[i] = i + 1;
    }
    return data;
  }

  private static void check(boolean isRight) {
    if (!isRight) {
      System.err.println("wrong result");
      Runtime.getRuntime().halt(3);
    }
  }

  private static void call(String method, int[] data) {
    long sum = data.length * (data.length + 1L) / 2;
    switch (method) {
      case "total" -> check(total(data) == sum);
      case "again" -> check(again(data) == sum);
      case "hurried" -> check(hurried(data) == sum);
      default -> check(largest(data) == data.length);
    }
    CALLS.incrementAndGet();
  }

  private static void callScale(int length, int factor) {
    int[] in = ramp(length);
    int[] out = new int[length];
    check(scale(in, out, factor) == (int) (factor * (length * (length + 1L) / 2)));
    for (int i = 0; i < length; i++) {
      check(out[i] == in[i] * factor);
    }
  }

  private static void callOnThreads(List<String> implementations) throws InterruptedException {
    CyclicBarrier together = new CyclicBarrier(implementations.size());
    List<Thread> threads = new ArrayList<>();
    for (String name : implementations) {
      Mapping.Implementation own = Mapping.add(Steered.class, "total", name);
      int calls = 100 << threads.size();
      threads.add(new Thread(() -> {
        own.selectForThread();
        try {
          for (int i = 0; i < calls; i++) {
            if (i < 100) {
              together.await();
            }
            call("total", ramp(100));
          }
        } catch (Exception e) {
          check(false);
        }
      }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }
  }

  /** Returns the modelled microseconds of a call, of host work, and of two calls started before two lots of work. */
  private static String overlap() throws InterruptedException, ExecutionException {
    int[] data = ramp(100_000);
    int[] work = ramp(50_000);
    double[] times = new double[4];
    try (Async queue = new Async()) {
      for (int round = 0; round < 2; round++) { // The first links the lambdas.
        times[0] = Platform.seconds();
        long sum = total(data);
        times[1] = Platform.seconds();
        largest(work);
        times[2] = Platform.seconds();
        Future<Long> first = queue.start(() -> total(data));
        Future<Long> second = queue.start(() -> total(data));
        largest(work);
        largest(work);
        check(first.get() == sum && second.get() == sum && first.isDone());
        times[3] = Platform.seconds();
      }
      try {
        queue.start(() -> total(null)).get();
        check(false);
      } catch (ExecutionException e) {
        check(e.getCause() instanceof NullPointerException);
      }
    }
    return 1e6 * (times[1] - times[0]) + " " + 1e6 * (times[2] - times[1]) + " " + 1e6 * (times[3] - times[2]);
  }

  private static void callForever() {
    Thread caller = new Thread(() -> {
      while (true) {
        call("total", ramp(1000));
        if (CALLS.get() % 4 == 0) {
          java.util.concurrent.locks.LockSupport.parkNanos(2_000_000);
        }
      }
    });
    caller.setDaemon(true);
    caller.start();
  }

  private static String run(String[] words) throws Exception {
    switch (words[0]) {
      case "call" -> {
        int[] data = ramp(Integer.parseInt(words[2]));
        for (int i = 0; i < (words.length > 3 ? Integer.parseInt(words[3]) : 1); i++) {
          call(words[1], data);
        }
      }
      case "scale" -> callScale(Integer.parseInt(words[1]), Integer.parseInt(words[2]));
      case "threads" -> callOnThreads(Arrays.asList(words).subList(1, words.length));
      case "overlap" -> {
        return overlap();
      }
      case "forever" -> callForever();
      case "await" -> {
        for (long enough = CALLS.get() + 20; CALLS.get() < enough;) {
          Thread.sleep(1);
        }
      }
      case "select" -> Mapping.add(Steered.class, words[1], words[2]).select();
      case "own" -> Mapping.add(Steered.class, words[1], words[2]).selectForThread();
      case "follow" -> Mapping.followProcess(Steered.class, words[1]);
      case "remove" -> Mapping.remove(Steered.class, words[1], words[2]);
      case "require" -> Mapping.require(Steered.class, words[1], words[2]);
      default -> throw new AssertionError(words[0]);
    }
    return "ok";
  }

  private static void answer(String command) throws Exception {
    try {
      System.out.println(run(command.split(" ")));
    } catch (IllegalArgumentException e) {
      System.out.println(e.getMessage());
    }
  }

  public static void main(String[] args) throws Exception {
    for (String command : args) {
      answer(command);
    }
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    for (String line; args.length == 0 && (line = input.readLine()) != null;) {
      answer(line);
    }
  }
}
