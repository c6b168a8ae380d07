// A table-driven CRC and a multiply-rotate hash over bytes.
// group: numeric

import java.util.Random;

public class Checksums {
  static final int[] TABLE = new int[256];
  static {
    for (int i = 0; i < 256; i++) {
      int value = i;
      for (int bit = 0; bit < 8; bit++) {
        value = (value & 1) != 0 ? 0xEDB88320 ^ value >>> 1 : value >>> 1;
      }
      TABLE[i] = value;
    }
  }
  static int crc(byte[] data) {
    int crc = -1;
    for (byte b : data) {
      crc = TABLE[(crc ^ b) & 0xff] ^ crc >>> 8;
    }
    return ~crc;
  }
  static long hash(byte[] data, long state) {
    for (int i = 0; i + 3 < data.length; i += 4) {
      int word = data[i] & 0xff | (data[i + 1] & 0xff) << 8 | (data[i + 2] & 0xff) << 16 | data[i + 3] << 24;
      state = Long.rotateLeft(state ^ word * 0x9E3779B97F4A7C15L, 27) * 5 + 1;
    }
    return state;
  }
  static long iterate(int blocks) {
    byte[] data = new byte[32768];
    new Random(4).nextBytes(data);
    long checksum = 0;
    for (int i = 0; i < blocks; i++) {
      data[i]++;
      checksum = hash(data, checksum + crc(data));
    }
    return checksum;
  }
  public static void main(String[] args) {
    Harness.run(args, 300, Checksums::iterate);
  }
}
