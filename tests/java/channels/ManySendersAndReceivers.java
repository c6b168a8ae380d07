// Nothing is lost or doubled, and each receiver sees each sender's messages in order, whatever the capacity.
import ferry.Channel;
import java.util.BitSet;
import support.Check;

class ManySendersAndReceivers {
  static final int EACH = 400;

  static void trade(int senders, int receivers, int capacity) throws InterruptedException {
    Channel<Integer> channel = Channel.open(capacity);
    Channel<BitSet> results = Channel.open(receivers);
    for (int r = 0; r < receivers; r++) {
      Check.start(r + 2, () -> {
        BitSet seen = new BitSet();
        for (int number : channel) {
          int next = seen.nextSetBit(number);
          Check.equal("overtaken", false, next >= 0 && next / EACH == number / EACH);
          seen.set(number);
        }
        results.send(seen);
      });
    }
    Thread[] threads = new Thread[senders];
    for (int s = 0; s < senders; s++) {
      int first = s * EACH;
      threads[s] = Check.start(s + 1, () -> {
        for (int i = 0; i < EACH; i++) {
          channel.send(first + i);
        }
      });
    }
    Check.join(threads);
    channel.close();
    BitSet all = new BitSet();
    for (int r = 0; r < receivers; r++) {
      BitSet seen = results.receive();
      Check.equal("doubled", false, all.intersects(seen));
      all.or(seen);
    }
    Check.shows(senders + " to " + receivers + " through " + capacity, senders * EACH, all.cardinality());
  }

  /** The last message comes from another node than the stream before it, and must not overtake that. */
  static void endMarker() throws InterruptedException {
    Channel<Integer> channel = Channel.open(Integer.MAX_VALUE);
    for (int round = 0; round < 20; round++) {
      Check.run(1, () -> {
        for (int i = 0; i < 50; i++) {
          channel.send(i);
        }
      });
      Check.run(2, () -> channel.send(50));
      for (int i = 0; i <= 50; i++) {
        Check.equal("message", i, channel.receive());
      }
    }
    System.out.println("the end marker came last");
  }

  public static void main(String[] args) throws InterruptedException {
    trade(1, 1, 1);
    trade(1, 1, 64);
    trade(3, 1, 8);
    trade(1, 3, 8);
    trade(4, 4, 1);
    endMarker();
  }
}
