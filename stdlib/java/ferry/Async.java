package ferry;

import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * A queue of calls that run one after another while the caller goes on. {@code start} begins one, {@code isDone} is its
 * status, and {@code get} finishes it. Until then the caller must leave the call's arrays alone, so it fills a second
 * set meanwhile.
 *
 * <p>A call uses the implementations that its starting thread has selected. In modelled time only kernels overlap with
 * the caller: what a call does on the host is charged to the thread that finishes it. In a cluster, calls run on the
 * node where the queue was made.
 */
public final class Async implements AutoCloseable {
  private final ExecutorService worker = Executors.newSingleThreadExecutor(task -> {
    Thread thread = new Thread(task, "Ferry Async");
    thread.setDaemon(true);
    return thread;
  });
  private final int node = Cluster.node();
  private double freeAt; // Only the worker uses it.

  /** Queues a call that has a result. */
  public <T> Future<T> start(Callable<T> call) {
    Task<T> task = new Task<>(new Timed<>(Objects.requireNonNull(call, "call")));
    double now = Platform.seconds();
    task.call.startedAt = now;
    Cluster.placeNext(node);
    try {
      worker.execute(task);
    } finally {
      Cluster.placeNext(Cluster.ANYWHERE);
    }
    setClock(now);
    return task;
  }

  /** Queues a call that has none. */
  public Future<Void> start(Runnable call) {
    return start(Executors.<Void>callable(call, null));
  }

  /** Takes no more calls. Those that were started still run. */
  @Override
  public void close() {
    worker.shutdown();
  }

  // How long threads wait for each other here depends on the emulation, so each sets its clock afterwards.
  private final class Timed<T> implements Callable<T> {
    private final Callable<T> body;
    private final int[] selections = saveSelections();
    private double startedAt;
    private double endedAt;
    private double hostSeconds;

    Timed(Callable<T> body) {
      this.body = body;
    }

    @Override
    public T call() throws Exception {
      loadSelections(selections);
      setClock(Math.max(startedAt, freeAt));
      double busy = busySeconds();
      try {
        return body.call();
      } finally {
        synchronized (this) {
          hostSeconds = busySeconds() - busy;
          endedAt = Platform.seconds();
          freeAt = endedAt;
        }
      }
    }

    synchronized void finish(double now) {
      setClock(Math.max(now + hostSeconds, endedAt));
      hostSeconds = 0;
    }
  }

  private static final class Task<T> extends FutureTask<T> {
    private final Timed<T> call;

    Task(Timed<T> call) {
      super(call);
      this.call = call;
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
      double now = Platform.seconds();
      try {
        return super.get();
      } finally {
        call.finish(now);
      }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
      double now = Platform.seconds();
      try {
        return super.get(timeout, unit);
      } finally {
        call.finish(now);
      }
    }
  }

  private static int[] saveSelections() {
    return null;
  }

  private static void loadSelections(int[] selections) {}

  private static double busySeconds() {
    return 0;
  }

  private static void setClock(double seconds) {}
}
