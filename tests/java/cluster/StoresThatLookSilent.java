// A store may be dropped only if it writes the very bits that are there. These look as if they did, and must arrive.

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import support.Nodes;

public class StoresThatLookSilent {
  static final int REPEATS = 3000;
  static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  static final class Fields {
    byte tiny;
    char letter;
    int whole;
    long wide;
    float single;
    double real;
    Object reference;

    void set(long bits, Object object) {
      tiny = (byte) bits;
      letter = (char) bits;
      whole = (int) bits;
      wide = bits;
      single = Float.intBitsToFloat((int) bits);
      real = Double.longBitsToDouble(bits);
      reference = object;
    }

    @Override
    public String toString() {
      long[] bits = {tiny, letter, whole, wide, Float.floatToRawIntBits(single), Double.doubleToRawLongBits(real)};
      return Arrays.toString(bits).concat(String.valueOf(reference));
    }
  }

  static void setRepeatedly(Fields fields, long bits, Object object) {
    for (int i = 0; i < REPEATS; i++) {
      fields.set(bits, object);
    }
  }

  // From each value to the next, the first fields stay as they are, or only a sign or a NaN's payload changes.
  static void fields() throws InterruptedException {
    long[] values = {
        0, 1L << 63, 1L << 31, 0, 1 << 8, 1 << 16, 1L << 32, 0x7ff8_0000_7fc0_0000L, 0x7ff8_0000_7fc0_0001L};
    Fields fields = new Fields();
    for (long bits : values) {
      Object object = bits == 0 ? null : "object";
      Nodes.run(1, () -> {
        fields.toString();
        setRepeatedly(fields, bits, object);
      });
      System.out.println(fields);
    }
  }

  // The worker's old copy has the value that it stores, but the field no longer does.
  static void outdatedCopy() throws InterruptedException {
    Fields fields = new Fields();
    for (int round = 0; round < 3; round++) {
      Nodes.run(1, () -> {
        fields.toString();
        setRepeatedly(fields, 7, null);
      });
      System.out.println(fields);
      fields.set(8, "changed");
    }
  }

  static void storeAt(double[] array, int[] indices, double value) {
    for (int index : indices) {
      array[index] = value;
    }
  }

  static void elements() throws InterruptedException {
    double[] array = new double[5000];
    int[] indices = new int[REPEATS];
    Arrays.setAll(indices, i -> i * 37 % 1000 * 5);
    for (double value : new double[] {0.0, -0.0, 0.0, Double.NaN, 1}) {
      Nodes.run(1, () -> {
        Arrays.hashCode(array);
        storeAt(array, indices, value);
      });
      System.out.println(Arrays.hashCode(array));
    }
  }

  // Some of these longs lie in two chunks, and change only in the second.
  static void unaligned() throws InterruptedException {
    byte[] bytes = new byte[10_000];
    for (long value : new long[] {0, 1L << 56, 0}) {
      Nodes.run(1, () -> {
        Arrays.hashCode(bytes);
        for (int offset = 1; offset < bytes.length - Long.BYTES; offset += Long.BYTES) {
          LONGS.set(bytes, offset, value);
        }
      });
      System.out.println(Arrays.hashCode(bytes));
    }
  }

  static void hashes() throws InterruptedException {
    String[] words = new String[REPEATS];
    Arrays.setAll(words, i -> i % 3 == 0 ? "\0".repeat(i % 7) : Integer.toString(i));
    for (int node : new int[] {1, 0, 2, 1}) {
      System.out.println(Nodes.call(node, () -> Arrays.hashCode(words)));
    }
  }

  public static void main(String[] args) throws InterruptedException {
    fields();
    outdatedCopy();
    elements();
    unaligned();
    hashes();
  }
}
