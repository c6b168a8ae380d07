import ferry.Channel;
import ferry.Service;

/**
 * A bank with a service for each of 100,000 accounts, on a few slots. The program only reserves their addresses: the
 * first message to each is a fault, whose handler creates the service. Later ones mostly find it swapped out.
 */
public class Accounts {
  sealed interface Order permits Deposit, Audit {}

  record Deposit(long cents) implements Order {}

  record Audit(Channel<Long> replyTo) implements Order {}

  static final class Account {
    long cents;

    void handle(Order order) {
      if (order instanceof Deposit deposit) {
        cents += deposit.cents;
      } else if (order instanceof Audit audit) {
        audit.replyTo.send(cents);
      }
    }
  }

  public static void main(String[] args) {
    int count = args.length > 0 ? Integer.parseInt(args[0]) : 100_000;
    long first = Channel.reserve(Order.class, count);
    Service.onFault(fault -> {
      if (fault.isUnbound()) {
        Service.spawn(fault.open(Order.class, 4), new Account(), Account::handle);
      }
    });

    for (int number = 0; number < count; number++) {
      Channel.at(first + number, Order.class).send(new Deposit(number));
    }

    // Nobody receives yet, so nearly every account stalls on its answer. A stalled service needs no thread.
    Audit audit = new Audit(Channel.open(16));
    for (int number = 0; number < count; number++) {
      Channel.at(first + number, Order.class).send(audit);
    }
    long total = 0;
    for (int number = 0; number < count; number++) {
      total += audit.replyTo.receive();
    }
    System.out.println(count + " accounts hold " + total + " cents");
  }
}
