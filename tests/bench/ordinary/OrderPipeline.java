// Orders pass through three tiny stages, each a thread between two blocking queues.
// kind: shares

import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.UnaryOperator;

public class OrderPipeline {
  static final int ORDERS = 7_000_000;
  static final int CAPACITY = 256;

  record Order(int id, int quantity, long cents) {
    Order costing(long newCents) {
      return new Order(id, quantity, newCents);
    }
  }

  interface Work {
    void run() throws InterruptedException;
  }

  static void start(Work work) {
    Thread thread = new Thread(() -> {
      try {
        work.run();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    });
    thread.start();
  }

  static BlockingQueue<Order> stage(BlockingQueue<Order> input, UnaryOperator<Order> step) {
    BlockingQueue<Order> output = new ArrayBlockingQueue<>(CAPACITY);
    start(() -> {
      for (int i = 0; i < ORDERS; i++) {
        output.put(step.apply(input.take()));
      }
    });
    return output;
  }

  public static void main(String[] args) throws InterruptedException {
    BlockingQueue<Order> received = new ArrayBlockingQueue<>(CAPACITY);
    start(() -> {
      for (int id = 0; id < ORDERS; id++) {
        received.put(new Order(id, 1 + id % 9, 0));
      }
    });
    BlockingQueue<Order> priced = stage(received, order -> order.costing(order.quantity() * (199L + order.id() % 50)));
    BlockingQueue<Order> taxed = stage(priced, order -> order.costing(order.cents() * 120 / 100));

    long revenue = 0;
    for (int i = 0; i < ORDERS; i++) {
      revenue += taxed.take().cents();
    }
    System.out.println("revenue " + revenue);
  }
}
