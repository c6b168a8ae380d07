// Times a message to node 1 and its answer, through two channels that node 0 has opened.
//
// Argument: what each side sends: "Long", or a new "byte[64]". Prints the median.

import ferry.Channel;
import ferry.Cluster;
import java.util.Arrays;

public class RoundTrips {
  static final int WARM_UP_TRIPS = 60_000;
  static final int TRIPS = 40_000;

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
    Channel<Object> there = Channel.open(1);
    Channel<Object> back = Channel.open(1);
    Cluster.start(new Thread(() -> there.forEach(question -> back.send(message(isArray, read(question) + 1)))), 1);
    for (int trip = 0; trip < WARM_UP_TRIPS; trip++) {
      timeTrip(there, back, isArray, trip);
    }
    Thread.sleep(500); // The compiler shares each node's one core.
    long[] nanos = new long[TRIPS];
    for (int trip = 0; trip < TRIPS; trip++) {
      nanos[trip] = timeTrip(there, back, isArray, trip);
    }
    there.close();
    Arrays.sort(nanos);
    System.out.println("nanoseconds " + nanos[TRIPS / 2]);
  }
}
