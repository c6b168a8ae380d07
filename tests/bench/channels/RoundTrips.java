// Times a message to node 1 and its answer, through two channels that node 0 has opened.
//
// Arguments: what each side sends ("Long", or a new "byte[64]"), and the number of timed trips. Prints the median.

import ferry.Channel;
import ferry.Cluster;
import java.util.Arrays;

public class RoundTrips {
  static Object message(boolean isArray, long number) {
    if (!isArray) {
      return number;
    }
    byte[] bytes = new byte[64];
    bytes[63] = (byte) number;
    return bytes;
  }

  static byte read(Object message) {
    return message instanceof byte[] bytes ? bytes[63] : ((Long) message).byteValue();
  }

  static long timeTrip(Channel<Object> there, Channel<Object> back, boolean isArray, int number) {
    long start = System.nanoTime();
    there.send(message(isArray, number));
    if (read(back.receive()) != (byte) (number + 1)) {
      throw new AssertionError("a wrong answer");
    }
    return System.nanoTime() - start;
  }

  public static void main(String[] args) throws InterruptedException {
    boolean isArray = !args[0].equals("Long");
    int trips = args.length > 1 ? Integer.parseInt(args[1]) : 20_000;
    Channel<Object> there = Channel.open(1);
    Channel<Object> back = Channel.open(1);
    Cluster.start(new Thread(() -> there.forEach(question -> back.send(message(isArray, read(question) + 1)))), 1);
    for (int trip = 0; trip < 2 * trips; trip++) {
      timeTrip(there, back, isArray, trip);
    }
    Thread.sleep(300); // The compiler shares each node's one core.
    long[] nanos = new long[trips];
    for (int trip = 0; trip < trips; trip++) {
      nanos[trip] = timeTrip(there, back, isArray, trip);
    }
    there.close();
    Arrays.sort(nanos);
    System.out.println("nanoseconds " + nanos[trips / 2]);
  }
}
