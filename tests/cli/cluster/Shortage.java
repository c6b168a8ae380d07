// Programs in which one node has no room for what another node has made. Run them with -Xmx32m, on three nodes.

import ferry.Channel;
import ferry.Cluster;
import ferry.Service;
import java.io.FileOutputStream;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;

public class Shortage {
  /** A heap holds one array of this size, and not two. */
  static final int BIG = 18 << 20;

  static final class Holder implements Cloneable {
    int count;
    byte[] big;
    String note = "first";

    Holder copy() throws CloneNotSupportedException {
      return (Holder) clone();
    }
  }

  record Link(Link next, long a, long b, long c, long d) {}

  static byte[] bigStatic;
  static int smallStatic;

  static void on(int node, Callable<?> body) throws InterruptedException {
    Thread thread = new Thread(() -> {
      try {
        body.call();
      } catch (Throwable thrown) {
        thrown.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    });
    Cluster.start(thread, node);
    thread.join();
  }

  /** The body runs beside an array that leaves no room for another. */
  static void onFull(int node, Callable<?> body) throws InterruptedException {
    on(node, () -> {
      byte[] ballast = new byte[BIG];
      body.call();
      Reference.reachabilityFence(ballast);
      return null;
    });
  }

  static Object attempt(String what, Callable<?> action) throws Exception {
    try {
      System.out.println(what + ": " + action.call());
    } catch (OutOfMemoryError e) {
      System.out.println(what + ": no room");
    }
    return null;
  }

  static byte[] big() {
    byte[] made = new byte[BIG];
    made[BIG - 1] = 7;
    return made;
  }

  /** Only the load of the one reference fails, whichever way it is made. */
  static void loads() throws Exception {
    Holder holder = new Holder();
    Object[] array = {"before", null, "after"};
    AtomicReference<byte[]> atomic = new AtomicReference<>();
    on(1, () -> {
      array[1] = bigStatic = holder.big = big();
      atomic.set(holder.big);
      return null;
    });
    onFull(2, () -> {
      attempt("field", () -> holder.big.length);
      attempt("static", () -> bigStatic.length);
      attempt("element", () -> array[1] == null);
      attempt("volatile", () -> atomic.get().length);
      attempt("handle", () -> atomic.getAcquire().length);
      attempt("reflection", () -> Holder.class.getDeclaredField("big").get(holder) == null);
      attempt("Array.get", () -> Array.get(array, 1) == null);
      attempt("arraycopy", () -> Arrays.copyOf(array, 4).length);
      attempt("clone", () -> holder.copy().count);
      return attempt("neighbours", () -> List.of(holder.note, holder.count, array[0], array[2], smallStatic));
    });
    on(2, () -> attempt("with room", () -> holder.big[BIG - 1] + " " + (array[1] == bigStatic)));
  }

  static int sum(Holder holder, Object[] array, boolean wantsBig) {
    int total = 0;
    for (int i = 0; i < 100; i++) {
      total += holder.count + holder.note.length() + (array[i & 2] != null ? 1 : 0);
      if (wantsBig) {
        total += holder.big.length;
      }
    }
    return total;
  }

  /** Code that was compiled while there was room throws only where the program loads the reference. */
  static void compiled() throws Exception {
    Holder holder = new Holder();
    Object[] array = {"before", null, "after"};
    holder.big = new byte[1];
    onFull(2, () -> {
      for (int round = 0; round < 3000; round++) {
        sum(holder, array, round % 2 == 0);
      }
      on(1, () -> array[1] = holder.big = big());
      attempt("without", () -> sum(holder, array, false));
      return attempt("with", () -> sum(holder, array, true));
    });
  }

  /** A full node writes to objects with references that it cannot follow, and passes them on whole. */
  static void writes() throws Exception {
    Holder holder = new Holder();
    Object[] array = new Object[2];
    List<Reference<byte[]>> weak = new ArrayList<>();
    onFull(2, () -> {
      for (int round = 0; round < 20; round++) {
        on(1, () -> {
          synchronized (holder) {
            if (holder.count++ == 0) {
              array[0] = array[1] = holder.big = big();
              weak.add(new WeakReference<>(holder.big));
            }
          }
          return null;
        });
        synchronized (holder) {
          holder.count++;
        }
      }
      array[1] = "replaced";
      System.gc();
      return null;
    });
    on(1,
        ()
            -> attempt(
                "kept", () -> List.of(holder.count, holder.big[BIG - 1], array[0] == weak.get(0).get(), array[1])));
  }

  /** Small objects fill the heap one by one, and the thread goes on afterwards. */
  static void smallObjects() throws Exception {
    Link[] head = new Link[1];
    on(1, () -> {
      for (int i = 0; i < 200_000; i++) {
        head[0] = new Link(head[0], 1, 1, 1, 1);
      }
      return null;
    });
    Callable<Long> walk = () -> {
      List<Link> seen = new ArrayList<>(200_000);
      for (Link link = head[0]; link != null; link = link.next) {
        seen.add(link);
      }
      return seen.stream().mapToLong(Link::a).sum();
    };
    on(2, () -> {
      byte[] ballast = new byte[24 << 20];
      attempt("full", walk);
      Reference.reachabilityFence(ballast);
      ballast = null;
      return attempt("with room", walk);
    });
  }

  static void parcels() throws Exception {
    Channel<Object> channel = Channel.open(4);
    onFull(2, () -> {
      on(1, () -> {
        byte[] message = big();
        List.of(message, "small", message).forEach(channel::send);
        return null;
      });
      System.gc();
      attempt("message", () -> channel.receive() == null);
      attempt("next message", channel::receive);
      on(1, () -> attempt("passed on", () -> ((byte[]) channel.receive())[BIG - 1]));

      Service<byte[]> service = Service.spawn(2, Channel.open(1), "state", (state, message) -> {});
      on(1, () -> {
        System.gc();
        service.send(big());
        return null;
      });
      service.join();
      return attempt("service", () -> service.failure().getClass().getName());
    });
    onFull(0, () -> {
      on(1, () -> {
        try (FileOutputStream out = new FileOutputStream("written")) {
          attempt("argument", () -> {
            out.write(big(), 0, 1);
            return "written";
          });
        }
        return null;
      });
      return null;
    });
  }

  static final class Reader extends Thread {
    final byte[] input;

    Reader(byte[] input) {
      this.input = input;
    }

    @Override
    public void run() {
      System.out.println("read: " + input.length);
    }
  }

  static void threads() throws Exception {
    onFull(2, () -> {
      on(1, () -> {
        Thread reader = new Reader(big());
        reader.setUncaughtExceptionHandler(
            (thread, thrown) -> System.out.println("reader: " + thrown.getClass().getName()));
        Cluster.start(reader, 2);
        reader.join();
        return null;
      });
      return null;
    });
  }

  /** For a process that may not map the stack of such a thread. */
  static void stacks() throws Exception {
    for (int node = 0; node < Cluster.size(); node++) {
      int place = node;
      Thread thread = new Thread(null, () -> System.out.println("ran"), "deep", 64L << 30);
      attempt("start", () -> {
        Cluster.start(thread, place);
        return "started";
      });
      thread.join();
      on(place, () -> attempt("afterwards", () -> thread.getState() + " " + thread.isAlive()));
    }
  }

  /** For a process that may map only a few stacks of the size that -Xss gives. */
  static void slots() throws Exception {
    attempt("threads", () -> {
      while (true) {
        Thread sleeper = new Thread(Channel.open(1)::receive);
        sleeper.setDaemon(true);
        Cluster.start(sleeper, 0);
      }
    });
    Service<String> service = Service.spawn(0, Channel.open(1), "state", (state, message) -> {});
    service.send("message");
    service.join();
    System.out.println(service.failure().getClass().getName());
  }

  static void addresses() throws Exception {
    attempt("reserve", () -> {
      while (true) {
        Channel.reserve(String.class, Integer.MAX_VALUE);
      }
    });
  }

  /** For --paper, where the array is one unit. */
  static void hugeArray() throws Exception {
    Object[] array = new Object[9_000_000];
    Arrays.fill(array, "same");
    on(1, () -> array[array.length - 1] = "last");
    System.out.println(array[0] + " " + array[array.length - 1]);
  }

  public static void main(String[] args) throws Exception {
    Shortage.class.getDeclaredMethod(args[0]).invoke(null);
  }
}
