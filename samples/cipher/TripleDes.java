// Triple DES in ECB mode, from the tables of FIPS 46-3. For measuring, not for keeping secrets.

import ferry.Offload;

final class TripleDes {
  // A table numbers the bits of its input from the left, starting at 1.
  private static final byte[] INITIAL = {58, 50, 42, 34, 26, 18, 10, 2, 60, 52, 44, 36, 28, 20, 12, 4, 62, 54, 46, 38,
      30, 22, 14, 6, 64, 56, 48, 40, 32, 24, 16, 8, 57, 49, 41, 33, 25, 17, 9, 1, 59, 51, 43, 35, 27, 19, 11, 3, 61, 53,
      45, 37, 29, 21, 13, 5, 63, 55, 47, 39, 31, 23, 15, 7};
  private static final byte[] FINAL = {40, 8, 48, 16, 56, 24, 64, 32, 39, 7, 47, 15, 55, 23, 63, 31, 38, 6, 46, 14, 54,
      22, 62, 30, 37, 5, 45, 13, 53, 21, 61, 29, 36, 4, 44, 12, 52, 20, 60, 28, 35, 3, 43, 11, 51, 19, 59, 27, 34, 2,
      42, 10, 50, 18, 58, 26, 33, 1, 41, 9, 49, 17, 57, 25};
  private static final byte[] PERMUTATION = {16, 7, 20, 21, 29, 12, 28, 17, 1, 15, 23, 26, 5, 18, 31, 10, 2, 8, 24, 14,
      32, 27, 3, 9, 19, 13, 30, 6, 22, 11, 4, 25};
  private static final byte[] CHOICE_1 = {57, 49, 41, 33, 25, 17, 9, 1, 58, 50, 42, 34, 26, 18, 10, 2, 59, 51, 43, 35,
      27, 19, 11, 3, 60, 52, 44, 36, 63, 55, 47, 39, 31, 23, 15, 7, 62, 54, 46, 38, 30, 22, 14, 6, 61, 53, 45, 37, 29,
      21, 13, 5, 28, 20, 12, 4};
  private static final byte[] CHOICE_2 = {14, 17, 11, 24, 1, 5, 3, 28, 15, 6, 21, 10, 23, 19, 12, 4, 26, 8, 16, 7, 27,
      20, 13, 2, 41, 52, 31, 37, 47, 55, 30, 40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32};
  private static final String[] BOXES = {
      "e4d12fb83a6c59070f74e2d1a6cb953841e8d62bfc973a50fc8249175b3ea06d",
      "f18e6b34972dc05a3d47f28ec01a69b50e7ba4d158c6932fd8a13f42b67c05e9",
      "a09e63f51dc7b428d709346a285ecbf1d6498f30b12c5ae71ad069874fe3b52c",
      "7de3069a1285bc4fd8b56f03472c1ae9a690cb7df13e52843f06a1d8945bc72e",
      "2c417ab6853fd0e9eb2c47d150fa3986421bad78f9c5630eb8c71e2d6f09a453",
      "c1af92680d34e75baf427c9561de0b389ef528c3704a1db6432c95fabe17608d",
      "4b2ef08d3c975a61d0b7491ae35c2f8614bdc37eaf6805926bd814a7950fe23c",
      "d2846fb1a93e50c71fd8a374c56b0e927b419ce206adf35821e74a8dfc90356b",
  };
  private static final int ROUNDS = 48;

  // Each S-box with the permutation that follows it.
  private static final int[] PERMUTED_BOXES = new int[8 * 64];
  private static final long[] INITIAL_BY_BYTE = byByte(INITIAL);
  private static final long[] FINAL_BY_BYTE = byByte(FINAL);

  static {
    for (int i = 0; i < PERMUTED_BOXES.length; i++) {
      int position = i & 32 | (i & 1) << 4 | i >> 1 & 15;
      long digit = Character.digit(BOXES[i / 64].charAt(position), 16);
      PERMUTED_BOXES[i] = (int) permute(digit << 28 - i / 64 * 4, 32, PERMUTATION);
    }
  }

  @Offload("auto:triple-des")
  static void encrypt(byte[] key, byte[] input, byte[] output) {
    if (key.length != 24 || input.length % 8 != 0 || output.length < input.length) {
      throw new IllegalArgumentException("the key must have 24 bytes, and the output room for whole blocks of input");
    }
    long[] subkeys = expand(key);
    for (int at = 0; at < input.length; at += 8) {
      long block = permuteByByte(load(input, at), INITIAL_BY_BYTE);
      int left = (int) (block >>> 32);
      int right = (int) block;
      for (int round = 0; round < ROUNDS; round++) {
        left ^= mix(right, subkeys[round]);
        if (round % 16 != 15) {
          int mixed = left;
          left = right;
          right = mixed;
        }
      }
      block = permuteByByte((long) left << 32 | right & 0xffffffffL, FINAL_BY_BYTE);
      for (int i = 0; i < 8; i++) {
        output[at + i] = (byte) (block >>> 56 - 8 * i);
      }
    }
  }

  private static int mix(int half, long subkey) {
    long wrapped = (half & 1L) << 33 | (half & 0xffffffffL) << 1 | half >>> 31;
    int mixed = 0;
    for (int box = 0; box < 8; box++) {
      mixed |= PERMUTED_BOXES[64 * box + ((int) (wrapped >>> 28 - 4 * box ^ subkey >>> 42 - 6 * box) & 63)];
    }
    return mixed;
  }

  /** The second part decrypts, so its subkeys are in reverse. */
  private static long[] expand(byte[] key) {
    long[] subkeys = new long[ROUNDS];
    for (int part = 0; part < 3; part++) {
      long halves = permute(load(key, 8 * part), 64, CHOICE_1);
      for (int round = 0; round < 16; round++) {
        int turns = round < 2 || round == 8 || round == 15 ? 1 : 2;
        halves = rotate(halves >>> 28, turns) << 28 | rotate(halves & 0xfffffff, turns);
        subkeys[16 * part + (part == 1 ? 15 - round : round)] = permute(halves, 56, CHOICE_2);
      }
    }
    return subkeys;
  }

  private static long rotate(long half, int turns) {
    return (half << turns | half >>> 28 - turns) & 0xfffffff;
  }

  private static long load(byte[] bytes, int at) {
    long block = 0;
    for (int i = 0; i < 8; i++) {
      block = block << 8 | bytes[at + i] & 0xff;
    }
    return block;
  }

  private static long permute(long bits, int width, byte[] table) {
    long permuted = 0;
    for (byte position : table) {
      permuted = permuted << 1 | bits >>> width - position & 1;
    }
    return permuted;
  }

  private static long[] byByte(byte[] table) {
    long[] parts = new long[8 * 256];
    for (int i = 0; i < parts.length; i++) {
      parts[i] = permute((long) (i % 256) << i / 256 * 8, 64, table);
    }
    return parts;
  }

  private static long permuteByByte(long bits, long[] parts) {
    long permuted = 0;
    for (int i = 0; i < 8; i++) {
      permuted |= parts[256 * i + ((int) (bits >>> 8 * i) & 255)];
    }
    return permuted;
  }

  private TripleDes() {}
}
