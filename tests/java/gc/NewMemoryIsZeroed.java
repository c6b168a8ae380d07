// Memory that held other objects comes back cleared, for small objects and for large arrays.
// options: -Xmx24m
// allow-jit: deoptimized
// stress-every: 1000

import java.util.Arrays;

public class NewMemoryIsZeroed {
  static final class Mixed {
    byte a;
    long b;
    Object c;
    short d;
  }
  static Object sink;
  public static void main(String[] args) {
    long dirty = 0;
    long checked = 0;
    for (int i = 0; i < 30000; i++) {
      Mixed mixed = new Mixed();
      byte[] bytes = new byte[i % 1000 == 0 ? 3000000 : i % 3001];
      Object[] objects = new Object[i % 5 + 1];
      dirty += mixed.a | mixed.b | mixed.d | (mixed.c == null && objects[i % 5] == null ? 0 : 1);
      for (int k = bytes.length - 1; k >= 0; k -= 1 + k / 8) {
        dirty += bytes[k];
        bytes[k] = -1;
        checked++;
      }
      mixed.a = -1;
      mixed.b = -1;
      mixed.d = -1;
      mixed.c = bytes;
      Arrays.fill(objects, mixed);
      sink = objects;
    }
    System.out.println(dirty + " dirty of " + checked);
  }
}
