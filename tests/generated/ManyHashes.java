// Stretches each of many keys with rounds of additions, rotations and exclusive ors.
// map: ManyHashes.hashAll

import java.util.Arrays;
import java.util.List;
import java.util.Random;

public class ManyHashes {
  static final int ROUNDS = 64;

  static long hash(long key, int salt) {
    int a = (int) key;
    int b = (int) (key >>> 32);
    int c = salt;
    int d = 0x3c5a96e1;
    for (int round = 0; round < ROUNDS; round++) {
      a += b + round;
      d = Integer.rotateLeft(d ^ a, 15);
      c += d;
      b = Integer.rotateLeft(b ^ c, 11);
      a += b;
      d = Integer.rotateLeft(d ^ a, 9);
      c += d;
      b = Integer.rotateLeft(b ^ c, 5);
    }
    return (long) (a ^ c) << 32 | (b ^ d) & 0xffffffffL;
  }

  static void hashAll(long[] keys, int salt, long[] hashes) {
    for (int i = 0; i < keys.length; i++) {
      hashes[i] = hash(keys[i], salt);
    }
  }

  public static void main(String[] args) {
    Random random = new Random(31);
    boolean large = List.of(args).contains("large");
    int[] sizes = {256, 101};
    for (int round = 0; round < (large ? 12 : sizes.length); round++) {
      int n = large ? 8192 : sizes[round];
      long[] hashes = new long[n];
      hashAll(random.longs(n).toArray(), random.nextInt(), hashes);
      System.out.println(Arrays.hashCode(hashes));
    }
  }
}
