// Unsafe reaches the same memory as ordinary accesses, at any width and alignment, in moving objects and off the heap.
// allow-jit: deoptimized

import java.lang.reflect.Field;
import sun.misc.Unsafe;

public class UnsafeAccesses {
  static final Unsafe UNSAFE = find();
  static Unsafe find() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
  static long counter;
  int number = 7;
  Object reference;
  static long readEither(Object base, long offset) {
    return UNSAFE.getLong(base, offset);
  }
  static long punned(byte[] bytes, int i) {
    long offset = Unsafe.ARRAY_BYTE_BASE_OFFSET + i % 8;
    bytes[i % 8] = 1;
    UNSAFE.putLong(bytes, offset, i * 0x0102030405060708L);
    long seen = bytes[i % 8];
    bytes[i % 8 + 1] = -1;
    return seen + UNSAFE.getInt(bytes, offset) + UNSAFE.getChar(bytes, offset) + UNSAFE.getShort(bytes, offset)
        + UNSAFE.getByte(bytes, offset + 1);
  }
  long fields(long numberOffset, long referenceOffset, int i) {
    number = i;
    UNSAFE.putInt(this, numberOffset, number + 1);
    long total = number + UNSAFE.getAndAddInt(this, numberOffset, 2)
        + (UNSAFE.compareAndSwapInt(this, numberOffset, i + 3 + i % 2, -1) ? 10 : 20);
    total += ((int[]) UNSAFE.getAndSetObject(this, referenceOffset, new int[] {i}))[0];
    total += UNSAFE.compareAndSwapObject(this, referenceOffset, reference, new int[] {-i}) ? 1 : 0;
    return total + number;
  }
  public static void main(String[] args) throws Throwable {
    Class<UnsafeAccesses> type = UnsafeAccesses.class;
    long numberOffset = UNSAFE.objectFieldOffset(type.getDeclaredField("number"));
    long referenceOffset = UNSAFE.objectFieldOffset(type.getDeclaredField("reference"));
    Field counterField = type.getDeclaredField("counter");
    Object statics = UNSAFE.staticFieldBase(counterField);
    long counterOffset = UNSAFE.staticFieldOffset(counterField);
    UnsafeAccesses target = (UnsafeAccesses) UNSAFE.allocateInstance(type);
    System.out.println(target.number);
    target.reference = new int[1];
    long memory = UNSAFE.reallocateMemory(UNSAFE.allocateMemory(8), 64);
    byte[] bytes = new byte[16];
    Digest digest = new Digest();
    for (int i = 0; i < 25000; i++) {
      if (i % 10000 == 0) {
        System.gc();
      }
      digest.add(punned(bytes, i));
      digest.add(target.fields(numberOffset, referenceOffset, i));
      UNSAFE.getAndAddLong(statics, counterOffset, counter % 5 + 1);
      UNSAFE.setMemory(memory, 64, (byte) i);
      UNSAFE.copyMemory(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, null, memory + 3, 4);
      digest.add(i % 2 == 0 ? readEither(null, memory) : readEither(bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET));
    }
    UNSAFE.freeMemory(memory);
    digest.print("unsafe " + counter);
  }
}
