// An index that wraps at a power of two is no plain stride, so a vectorised loop must not read or write as if it were.
import java.util.Arrays;

public class IndicesThatWrap {
  static final byte[] TABLE = new byte[256];

  static void substitute(byte[] data) {
    byte[] state = new byte[16];
    for (int block = 0; block < data.length; block += 16) {
      for (int round = 0; round < 10; round++) {
        for (int i = 0; i < 16; i++) {
          state[i] = TABLE[data[block + (5 * i) % 16] & 0xff];
        }
        for (int i = 0; i < 16; i++) {
          data[block + i] = (byte) (state[i] ^ state[i & ~3] + round + i);
        }
      }
    }
  }

  static void gather(int[] ring, int[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] += ring[(3 * i) & 15];
    }
  }

  static void scatter(int[] values, int[] ring) {
    for (int i = 0; i < values.length; i++) {
      ring[(2 * i) & 15] += values[i];
    }
  }

  static void butterfly(int[] block, int[] out) {
    for (int i = 0; i < 64; i++) {
      out[i] += block[(3 * i) % 64];
    }
  }

  static void step(int[] ring, int[] out) {
    for (int i = 0, at = 0; i < out.length; i++, at = (at + 3) & 31) {
      out[i] ^= ring[at];
    }
  }

  static void narrow(long[] ring, long[] out) {
    for (int i = 0; i < out.length; i++) {
      out[i] += ring[(byte) (4 * i) & 0xff];
    }
  }

  static void forward(int[] ring, int count) {
    for (int i = 0; i < count; i++) {
      ring[(2 * i + 2) & 15] = ring[(2 * i) & 15] * 3 + 1;
    }
  }

  public static void main(String[] arguments) {
    byte[] data = new byte[512];
    int[] ring = new int[1024];
    int[] out = new int[200];
    long[] wideRing = new long[1024];
    long[] wideOut = new long[200];
    for (int i = 0; i < ring.length; i++) {
      TABLE[i % 256] = (byte) (i * (2 * i + 1) + 99);
      data[i % 512] = (byte) (i * 7);
      wideRing[i] = ring[i] = i * i + 1;
    }
    for (int round = 0; round < 1500; round++) {
      substitute(data);
      gather(ring, out);
      scatter(out, ring);
      step(ring, out);
      butterfly(ring, out);
      narrow(wideRing, wideOut);
      forward(ring, 100);
    }
    System.out.println(Arrays.hashCode(data));
    System.out.println(Arrays.hashCode(ring) + " " + Arrays.hashCode(out));
    System.out.println(Arrays.hashCode(wideOut));
  }
}
