// Keeps a running Adler-32 checksum in the fields of an object.
// map: Adler.update

import java.util.Random;

public class Adler {
  private static final int MODULUS = 65521;

  private int low = 1;
  private int high;

  void update(byte[] data) {
    for (byte value : data) {
      low = (low + (value & 0xff)) % MODULUS;
      high = (high + low) % MODULUS;
    }
  }

  public static void main(String[] args) {
    Random random = new Random(24);
    Adler checksum = new Adler();
    for (int length : new int[] {6000, 9001, 5120}) {
      byte[] data = new byte[length];
      random.nextBytes(data);
      checksum.update(data);
      System.out.println(Integer.toHexString(checksum.high << 16 | checksum.low));
    }
  }
}
