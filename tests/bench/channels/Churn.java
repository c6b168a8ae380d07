// Asks a service on another node many times, and opens a new channel for each answer, which nobody closes.
//
// Argument: the number of questions. Prints the sum of the answers.

import ferry.Channel;
import ferry.Cluster;
import ferry.Service;

public class Churn {
  static final int IN_FLIGHT = 256;

  record Question(long number, Channel<Long> replyTo) {}

  public static void main(String[] args) {
    int count = Integer.parseInt(args[0]);
    Service<Question> doubler = Service.spawn(Cluster.size() - 1, Channel.open(IN_FLIGHT), null,
        (none, question) -> question.replyTo.send(2 * question.number));
    Question[] asked = new Question[IN_FLIGHT];
    long sum = 0;
    for (int number = 0; number < count + IN_FLIGHT; number++) {
      if (number >= IN_FLIGHT) {
        sum += asked[number % IN_FLIGHT].replyTo.receive();
      }
      if (number < count) {
        doubler.send(asked[number % IN_FLIGHT] = new Question(number, Channel.open(1)));
      }
    }
    System.out.println("checksum " + sum);
  }
}
