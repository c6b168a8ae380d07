// PMC: a producer writes to one small shared object, and waits until every consumer has read it.
//
// Arguments: [CONSUMERS [ROUNDS]]. The paper has 8 and 100.
public class ProducerConsumers {
  static final class Resource {
    private final int consumers;
    private int round;
    private long value;
    private int unread;

    Resource(int consumers) {
      this.consumers = consumers;
    }

    synchronized void produce(long next) throws InterruptedException {
      value = next;
      round++;
      unread = consumers;
      notifyAll();
      while (unread > 0) {
        wait();
      }
    }

    synchronized long consume(int wanted) throws InterruptedException {
      while (round < wanted) {
        wait();
      }
      if (--unread == 0) {
        notifyAll();
      }
      return value;
    }
  }

  static final class Consumer extends Thread {
    private final Resource resource;
    private final int rounds;
    long total;

    Consumer(Resource resource, int rounds) {
      this.resource = resource;
      this.rounds = rounds;
    }

    @Override
    public void run() {
      long sum = 0;
      try {
        for (int round = 1; round <= rounds; round++) {
          sum += resource.consume(round);
        }
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
      total = sum;
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Consumer[] consumers = new Consumer[Sizes.argument(args, 0, "CONSUMERS", 8)];
    int rounds = Sizes.argument(args, 1, "ROUNDS", 100);
    Resource resource = new Resource(consumers.length);
    for (int i = 0; i < consumers.length; i++) {
      consumers[i] = new Consumer(resource, rounds);
      consumers[i].start();
    }
    for (long round = 1; round <= rounds; round++) {
      resource.produce(round * round);
    }
    long total = 0;
    for (Consumer consumer : consumers) {
      consumer.join();
      total += consumer.total;
    }
    System.out.println("PMC: " + consumers.length + " consumers, " + rounds + " rounds, total " + total);
  }
}
