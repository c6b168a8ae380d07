// Encrypts blocks of 16 bytes with rounds like those of AES: substitute, shift rows, mix columns, add a key.
// map: TableCipher.encrypt

import java.util.Arrays;
import java.util.Random;

public class TableCipher {
  private static final int ROUNDS = 10;
  private static final byte[] SBOX = new byte[256];

  static {
    for (int i = 0; i < 256; i++) {
      SBOX[i] = (byte) (i * (2 * i + 1) + 99);
    }
  }

  static int twice(int value) {
    return (value << 1) ^ ((value & 0x80) != 0 ? 0x1b : 0);
  }

  static void encrypt(byte[] data, byte[] roundKeys) {
    byte[] state = new byte[16];
    for (int block = 0; block < data.length; block += 16) {
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 16; i++) {
          state[i] = SBOX[data[block + (5 * i) % 16] & 0xff];
        }
        for (int i = 0; i < 16; i++) {
          int column = i & ~3;
          int all = state[column] ^ state[column + 1] ^ state[column + 2] ^ state[column + 3];
          int mixed = state[i] ^ all ^ twice(state[i] ^ state[column + (i + 1) % 4]);
          data[block + i] = (byte) (mixed ^ roundKeys[16 * round + i]);
        }
      }
    }
  }

  public static void main(String[] args) {
    Random random = new Random(19);
    for (int blocks : new int[] {32, 19}) {
      byte[] data = new byte[16 * blocks];
      byte[] roundKeys = new byte[16 * ROUNDS];
      random.nextBytes(data);
      random.nextBytes(roundKeys);
      encrypt(data, roundKeys);
      System.out.println(Arrays.hashCode(data));
    }
  }
}
