// Bulk copies that change byte order, between arrays and raw memory, with ranges that overlap in both directions.
// allow-jit: deoptimized

import java.nio.*;
import java.util.*;

public class SwappedCopies {
  static ByteBuffer randomBytes(boolean direct) {
    byte[] bytes = new byte[20_000];
    new Random(7).nextBytes(bytes);
    return (direct ? ByteBuffer.allocateDirect(bytes.length) : ByteBuffer.allocate(bytes.length)).put(bytes).flip();
  }
  static ByteBuffer view(ByteBuffer all, int start, ByteOrder order) {
    return all.slice(start, 9000).order(order);
  }
  public static void main(String[] args) {
    for (boolean direct : new boolean[] {false, true}) {
      for (int target : new int[] {0, 1000, 1024, 10_003}) {
        ByteBuffer all = randomBytes(direct);
        ByteBuffer from = view(all, 1000, ByteOrder.BIG_ENDIAN);
        ByteBuffer to = view(all, target, ByteOrder.LITTLE_ENDIAN);
        to.asShortBuffer().put(from.asShortBuffer());
        System.out.print(all.hashCode() + " ");
        to.asIntBuffer().put(from.asIntBuffer());
        System.out.print(all.hashCode() + " ");
        long[] longs = new long[1125];
        from.asLongBuffer().get(longs);
        from.asLongBuffer().put(longs, 1, 1000);
        System.out.println(all.hashCode() + " " + Arrays.hashCode(longs));
      }
    }
  }
}
