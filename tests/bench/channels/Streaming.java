// Times a stream of numbers from node 0 to node 1.
//
// Arguments: (channel | queue) CAPACITY. Prints the time for each message in the best of the last rounds.

import ferry.Channel;
import ferry.Cluster;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;

public class Streaming {
  static final int ROUNDS = 6;
  static final long ROUND_NANOS = 250_000_000;
  static final long END_OF_ROUND = -1;

  interface Pipe {
    void put(Long number) throws InterruptedException;

    Long take() throws InterruptedException;
  }

  record ChannelPipe(Channel<Long> channel) implements Pipe {
    public void put(Long number) {
      channel.send(number);
    }

    public Long take() {
      return channel.receive();
    }
  }

  record QueuePipe(BlockingQueue<Long> queue) implements Pipe {
    public void put(Long number) throws InterruptedException {
      queue.put(number);
    }

    public Long take() throws InterruptedException {
      return queue.take();
    }
  }

  static void consume(Pipe pipe, Channel<Long> counts) {
    try {
      for (int round = 0; round < ROUNDS; round++) {
        long count = 0;
        while (pipe.take() == count) {
          count++;
        }
        counts.send(count);
      }
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public static void main(String[] args) throws InterruptedException {
    int capacity = Integer.parseInt(args[1]);
    Pipe pipe = args[0].equals("channel") ? new ChannelPipe(Channel.open(capacity))
                                          : new QueuePipe(new ArrayBlockingQueue<>(capacity));
    Channel<Long> counts = Channel.open(1);
    Cluster.start(new Thread(() -> consume(pipe, counts)), 1);
    long best = Long.MAX_VALUE;
    for (int round = 0; round < ROUNDS; round++) {
      long start = System.nanoTime();
      long count = 0;
      while (count % 64 != 0 || System.nanoTime() - start < ROUND_NANOS) {
        pipe.put(count++);
      }
      pipe.put(END_OF_ROUND);
      if (counts.receive() != count) {
        throw new AssertionError("the stream is out of order");
      }
      if (round >= ROUNDS / 2) {
        best = Math.min(best, (System.nanoTime() - start) / count);
      }
    }
    System.out.println("nanoseconds " + best);
  }
}
