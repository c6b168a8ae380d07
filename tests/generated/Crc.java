// Computes the CRC-32 of part of an array, with a table.
// map: Crc.crc32

import java.util.Random;

public class Crc {
  private static final int[] TABLE = new int[256];

  static {
    for (int i = 0; i < 256; i++) {
      int entry = i;
      for (int bit = 0; bit < 8; bit++) {
        entry = (entry & 1) != 0 ? (entry >>> 1) ^ 0xEDB88320 : entry >>> 1;
      }
      TABLE[i] = entry;
    }
  }

  static int crc32(byte[] data, int offset, int length) {
    int crc = -1;
    for (int i = offset; i < offset + length; i++) {
      crc = TABLE[(crc ^ data[i]) & 0xff] ^ (crc >>> 8);
    }
    return ~crc;
  }

  public static void main(String[] args) {
    Random random = new Random(23);
    for (int length : new int[] {8192, 5001, 6500}) {
      byte[] data = new byte[length + 100];
      random.nextBytes(data);
      System.out.println(Integer.toHexString(crc32(data, random.nextInt(100), length)));
    }
  }
}
