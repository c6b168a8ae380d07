// Threads pass each other rings of objects, far more of them than fit in a heap. Each receiver links a vertex of its
// own into the ring before it drops it, so every cycle spans two nodes. The argument is the megabytes to pass.
// options: -Xmx16m

import java.util.concurrent.atomic.AtomicLong;
import support.Nodes;

public class CyclicGarbage {
  static final int THREADS = 4;
  static final int VERTICES = 64;
  static final int VERTEX_BYTES = 1024;

  static final class Vertex {
    final long[] payload = new long[VERTEX_BYTES / Long.BYTES];
    Vertex next = this;
    Vertex previous = this;
    void insert(long value) {
      Vertex added = new Vertex();
      added.payload[added.payload.length - 1] = value;
      added.next = next;
      added.previous = this;
      next.previous = added;
      next = added;
    }
  }
  static final class Mailbox {
    private Vertex ring;
    synchronized void put(Vertex sent) throws InterruptedException {
      while (ring != null) {
        wait();
      }
      ring = sent;
      notifyAll();
    }
    synchronized Vertex take() throws InterruptedException {
      while (ring == null) {
        wait();
      }
      Vertex taken = ring;
      ring = null;
      notifyAll();
      return taken;
    }
  }

  static Vertex ring(long seed) {
    Vertex first = new Vertex();
    for (int i = 1; i < VERTICES; i++) {
      first.insert(seed * i);
    }
    return first;
  }

  static long sum(Vertex first) {
    long sum = 0;
    for (Vertex vertex = first.next; vertex != first; vertex = vertex.next) {
      sum += vertex.payload[vertex.payload.length - 1];
    }
    return sum;
  }

  public static void main(String[] args) throws InterruptedException {
    long megabytes = args.length > 0 ? Long.parseLong(args[0]) : 48;
    long rings = (megabytes << 20) / (THREADS * VERTICES * VERTEX_BYTES);
    Mailbox[] mailboxes = new Mailbox[THREADS];
    java.util.Arrays.setAll(mailboxes, i -> new Mailbox());
    AtomicLong total = new AtomicLong();
    Nodes.each(THREADS, own -> {
      long sum = 0;
      for (long round = 0; round < rings; round++) {
        mailboxes[(own + 1) % THREADS].put(ring(round + own));
        Vertex received = mailboxes[own].take();
        received.insert(own);
        sum += sum(received);
      }
      total.addAndGet(sum);
    });
    System.out.println(total);
  }
}
