// System.arraycopy: overlap in both directions, every bad argument, and a store check that fails half-way.
// allow-jit: deoptimized

import java.util.Arrays;

public class ArrayCopyEdges {
  static void copy(Object from, int start, Object to, int at, int count) {
    System.arraycopy(from, start, to, at, count);
  }
  static void overlap(Digest digest, int start, int at, int count) {
    byte[] bytes = new byte[40];
    char[] chars = new char[40];
    long[] longs = new long[40];
    Integer[] boxes = new Integer[40];
    for (int i = 0; i < 40; i++) {
      bytes[i] = (byte) i;
      chars[i] = (char) i;
      longs[i] = i;
      boxes[i] = i;
    }
    System.arraycopy(bytes, start, bytes, at, count);
    System.arraycopy(chars, start, chars, at, count);
    copy(longs, start, longs, at, count);
    System.arraycopy(boxes, start, boxes, at, count);
    digest.add(Arrays.hashCode(bytes));
    digest.add(Arrays.hashCode(chars));
    digest.add(Arrays.hashCode(longs));
    digest.add(Arrays.hashCode(boxes));
  }
  static void copyInts(int[] from, int start, int[] to, int at, int count) {
    System.arraycopy(from, start, to, at, count);
  }
  static void copyObjects(Object[] from, Object[] to) {
    System.arraycopy(from, 0, to, 0, 4);
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    int[] ints = new int[4];
    String[] strings = new String[4];
    for (int i = 0; i < 3000; i++) {
      overlap(digest, i % 7, i / 7 % 7, i % 34);
      copyInts(ints, 0, ints, 1, 3);
      copyObjects(strings, strings);
    }
    digest.print("overlap");
    int[] numbers = {0, 1, 4, 5, -1, Integer.MAX_VALUE, Integer.MIN_VALUE};
    for (int start : numbers) {
      for (int at : numbers) {
        for (int count : numbers) {
          try {
            copyInts(ints, start, ints, at, count);
            digest.add(0);
          } catch (RuntimeException e) {
            digest.addThrown(e);
          }
        }
      }
    }
    digest.print("ranges");
    Object[] things = {
        null, "text", ints, new float[4], new byte[4], new boolean[4], strings, new int[4][], new Object[4]};
    for (Object from : things) {
      for (Object to : things) {
        for (int count = -1; count <= 1; count++) {
          try {
            copy(from, 0, to, 0, count);
            digest.add(0);
          } catch (RuntimeException e) {
            digest.addThrown(e);
          }
        }
      }
    }
    digest.print("types");
    Show.outcome("half-way", () -> copyObjects(new Object[] {"a", null, 3, "d"}, strings));
    System.out.println(Arrays.toString(strings));
  }
}
