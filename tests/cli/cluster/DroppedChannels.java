import ferry.Channel;

/** Leaves more in channels that nobody closes or drains than the heap can hold. */
public class DroppedChannels {
  public static void main(String[] args) {
    int count = 4000;
    for (int i = 0; i < count; i++) {
      Channel.open(1).send(new byte[100_000]);
    }
    System.out.println("sent " + count / 10 + " MB");
  }
}
