// Each access mode on fields, statics, elements and byte views, including compare-and-set on sub-word types.
// allow-jit: deoptimized

import java.lang.invoke.*;
import java.nio.ByteOrder;

public class VarHandleModes {
  static final VarHandle BYTE, DOUBLE, TEXT, TOTAL;
  static final VarHandle SHORTS = MethodHandles.arrayElementVarHandle(short[].class);
  static final VarHandle OBJECTS = MethodHandles.arrayElementVarHandle(Object[].class);
  static final VarHandle BIG_INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
  static {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      Class<?> type = VarHandleModes.class;
      BYTE = lookup.findVarHandle(type, "small", byte.class);
      DOUBLE = lookup.findVarHandle(type, "real", double.class);
      TEXT = lookup.findVarHandle(type, "text", String.class);
      TOTAL = lookup.findStaticVarHandle(type, "total", long.class);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
  static long total;
  byte before = 1;
  byte small;
  byte after = 2;
  double real;
  String text = "";
  void all(Digest digest, short[] shorts, byte[] bytes, int i) {
    digest.add((byte) BYTE.getAndAdd(this, (byte) 77));
    digest.add(BYTE.compareAndSet(this, (byte) i, (byte) -1));
    digest.add(before + small + after);
    DOUBLE.setRelease(this, i % 2 == 0 ? 0.0 : -0.0);
    digest.add(DOUBLE.compareAndSet(this, 0.0, 1.5));
    digest.add((double) DOUBLE.getAndAdd(this, 0.25));
    digest.add((String) TEXT.compareAndExchange(this, text, Integer.toString(i)));
    digest.add((String) TEXT.getAcquire(this));
    digest.add((long) TOTAL.getAndBitwiseXor((long) i << 30));
    digest.add((long) TOTAL.getOpaque());
    digest.add((short) SHORTS.getAndSet(shorts, i % 3, (short) -i));
    digest.add((short) SHORTS.getVolatile(shorts, 1));
    BIG_INTS.set(bytes, i % 5, i * 0x01010101);
    digest.add((int) BIG_INTS.get(bytes, 2) + bytes[4]);
    VarHandle.fullFence();
  }
  public static void main(String[] args) {
    VarHandleModes target = new VarHandleModes();
    Digest digest = new Digest();
    short[] shorts = new short[3];
    byte[] bytes = new byte[8];
    for (int i = 0; i < 5000; i++) {
      target.all(digest, shorts, bytes, i);
    }
    digest.print("modes");
    Show.outcome("null array", () -> target.all(digest, null, bytes, 0));
    Show.outcome("short view", () -> target.all(digest, shorts, new byte[7], 4));
    Show.result("misaligned", () -> (int) BIG_INTS.getVolatile(bytes, 1));
    Show.outcome("wrong element", () -> OBJECTS.set(new String[1], 0, 1));
    Show.outcome("wrong type", () -> TEXT.set(target, 1));
    Show.result("unsupported", () -> TEXT.getAndAdd(target, "x"));
  }
}
