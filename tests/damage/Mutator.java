import java.nio.ByteBuffer;
import java.util.*;

/** Damages a class file. Most damage aims at the code and keeps its length, so that it gets past the format checks. */
final class Mutator {
  /** Runs of opcodes that take the same operands. */
  private static final int[][] FAMILIES = {{0x00, 0x0f}, {0x15, 0x19}, {0x1a, 0x2d}, {0x2e, 0x35}, {0x36, 0x3a},
      {0x3b, 0x4e}, {0x4f, 0x56}, {0x57, 0x5f}, {0x60, 0x83}, {0x85, 0x98}, {0x99, 0xa8}, {0xac, 0xb1}, {0xb2, 0xb5},
      {0xb6, 0xb8}, {0xbb, 0xbd}, {0xbe, 0xc3}, {0xc6, 0xc7}};

  private record Region(int start, int length) {}

  private final Random random;
  private final ByteBuffer file;
  private final List<Region> code = new ArrayList<>();
  private final List<Region> codeAttributes = new ArrayList<>();
  private final Map<Integer, String> texts = new HashMap<>();

  Mutator(byte[] sound, Random random) {
    this.random = random;
    file = ByteBuffer.wrap(sound.clone()).position(8);
    skipConstants();
    skip(6);
    skip(2 * u2());
    for (int table = 0; table < 2; table++) {
      for (int members = u2(); members > 0; members--) {
        skip(6);
        findCode();
      }
    }
  }

  byte[] damage() {
    byte[] bytes = file.array();
    if (random.nextInt(3) == 0) {
      bytes[7] = (byte) (49 + random.nextInt(2)); // Then types are inferred.
    }
    do {
      int kind = random.nextInt(20);
      if (kind == 0) {
        return Arrays.copyOf(bytes, random.nextInt(bytes.length + 8));
      }
      Region region = kind < 4 ? new Region(0, bytes.length) : pick(kind < 7 ? codeAttributes : code);
      int at = region.start + random.nextInt(region.length);
      bytes[at] = (byte) (kind >= 12 ? relativeOf(bytes[at] & 0xff) : change(bytes[at]));
    } while (random.nextInt(3) == 0);
    return bytes;
  }

  private int change(int value) {
    return switch (random.nextInt(4)) {
      case 0 -> random.nextInt(256);
      case 1 -> value ^ 1 << random.nextInt(8);
      case 2 -> random.nextBoolean() ? 0 : -1;
      default -> value + random.nextInt(7) - 3;
    };
  }
  private int relativeOf(int opcode) {
    for (int[] family : FAMILIES) {
      if (family[0] <= opcode && opcode <= family[1]) {
        return random.nextInt(family[0], family[1] + 1);
      }
    }
    return change(opcode);
  }
  /** A longer region is the more likely. */
  private Region pick(List<Region> regions) {
    int offset = random.nextInt(regions.stream().mapToInt(Region::length).sum());
    int index = 0;
    while ((offset -= regions.get(index).length) >= 0) {
      index++;
    }
    return regions.get(index);
  }

  private int u2() {
    return file.getChar();
  }
  private void skip(int count) {
    file.position(file.position() + count);
  }
  private void skipConstants() {
    for (int index = 1, count = u2(); index < count; index++) {
      int tag = file.get();
      int length = switch (tag) {
        case 1 -> u2();
        case 5, 6 -> 8;
        case 7, 8, 16 -> 2;
        case 15 -> 3;
        default -> 4;
      };
      if (tag == 1) {
        texts.put(index, new String(file.array(), file.position(), length));
      }
      skip(length);
      index += tag == 5 || tag == 6 ? 1 : 0;
    }
  }
  private void findCode() {
    for (int attributes = u2(); attributes > 0; attributes--) {
      boolean isCode = texts.get(u2()).equals("Code");
      int length = file.getInt();
      if (isCode) {
        codeAttributes.add(new Region(file.position(), length));
        code.add(new Region(file.position() + 8, file.getInt(file.position() + 4)));
      }
      skip(length);
    }
  }
}
