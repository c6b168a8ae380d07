// Volatile and atomic accesses of memory outside the heap touch exactly their own bytes, from any node.

import java.lang.reflect.Field;
import java.util.Arrays;
import sun.misc.Unsafe;
import support.Nodes;

public class RawAtomics {
  static final int BYTES = 64;

  static Unsafe findUnsafe() throws ReflectiveOperationException {
    Field field = Unsafe.class.getDeclaredField("theUnsafe");
    field.setAccessible(true);
    return (Unsafe) field.get(null);
  }

  static void write(Unsafe unsafe, long address) {
    unsafe.setMemory(address, BYTES, (byte) 0x55);
    unsafe.putByteVolatile(null, address + 1, (byte) -2);
    unsafe.putBooleanVolatile(null, address + 3, true);
    unsafe.putShortVolatile(null, address + 6, (short) -3);
    unsafe.putCharVolatile(null, address + 10, (char) 0xfffc);
    unsafe.putIntVolatile(null, address + 16, -5);
    unsafe.putFloatVolatile(null, address + 24, -6.5f);
    unsafe.putLongVolatile(null, address + 32, Long.MIN_VALUE + 7);
    unsafe.putDoubleVolatile(null, address + 40, -8.25);
    System.out.println(unsafe.compareAndSwapInt(null, address + 16, -5, -9));
    System.out.println(unsafe.compareAndSwapInt(null, address + 16, -5, 10));
    System.out.println(unsafe.compareAndSwapLong(null, address + 32, 7, 11));
    System.out.println(unsafe.getAndAddLong(null, address + 32, 12));
    unsafe.copyMemory(address, address + 50, 12);
  }

  static void read(Unsafe unsafe, long address) {
    System.out.println(unsafe.getByteVolatile(null, address + 1));
    System.out.println(unsafe.getBooleanVolatile(null, address + 3));
    System.out.println(unsafe.getShortVolatile(null, address + 6));
    System.out.println((int) unsafe.getCharVolatile(null, address + 10));
    System.out.println(unsafe.getIntVolatile(null, address + 16));
    System.out.println(unsafe.getFloatVolatile(null, address + 24));
    System.out.println(unsafe.getLongVolatile(null, address + 32));
    System.out.println(unsafe.getDoubleVolatile(null, address + 40));
    byte[] bytes = new byte[BYTES];
    unsafe.copyMemory(null, address, bytes, Unsafe.ARRAY_BYTE_BASE_OFFSET, BYTES);
    System.out.println(Arrays.toString(bytes));
  }

  public static void main(String[] args) throws Exception {
    Unsafe unsafe = findUnsafe();
    long address = unsafe.allocateMemory(BYTES);
    write(unsafe, address);
    Nodes.run(1, () -> read(unsafe, address));
    Nodes.run(1, () -> write(unsafe, address));
    read(unsafe, address);
    unsafe.freeMemory(address);
  }
}
