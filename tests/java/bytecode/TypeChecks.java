// instanceof, checkcast and aastore agree with Class.isInstance for deep classes, interfaces and arrays.
// allow-jit: deoptimized

import java.io.Serializable;

public class TypeChecks {
  interface I {}
  interface J extends I {}
  interface K {}
  interface L extends J, K {}
  static class A {}
  static class B extends A {}
  static class C extends B implements I {}
  static class D extends C {}
  static class E extends D {}
  static class F extends E {}
  static class G extends F {}
  static class H extends G implements L {}
  static class M extends H {}
  static class N extends M {}
  static class O extends N {}
  static class Q extends O {}
  static final class R extends Q {}
  static final class Sibling extends O {}
  static int bit(boolean value, int position) {
    return value ? 1 << position : 0;
  }
  static int test(Object o) {
    return bit(o instanceof A, 0) | bit(o instanceof G, 1) | bit(o instanceof N, 2) | bit(o instanceof Q, 3)
        | bit(o instanceof R, 4) | bit(o instanceof I, 5) | bit(o instanceof K, 6) | bit(o instanceof Object[], 7)
        | bit(o instanceof I[], 8) | bit(o instanceof Q[], 9) | bit(o instanceof Object[][], 10)
        | bit(o instanceof int[], 11) | bit(o instanceof int[][], 12) | bit(o instanceof Cloneable, 13)
        | bit(o instanceof Serializable[], 14) | bit(o instanceof byte[], 15) | bit(o instanceof K[][], 16)
        | bit(o instanceof Object, 17);
  }
  static Object cast(Object o, int kind) {
    switch (kind) {
      case 0:
        return (O) o;
      case 1:
        return (J) o;
      case 2:
        return (I[]) o;
      case 3:
        return (Cloneable[]) o;
      default:
        return (long[]) o;
    }
  }
  static void store(Object[] array, Object o) {
    array[0] = o;
  }
  public static void main(String[] args) {
    Object[] values = {null, new Object(), new A(), new C(), new H(), new O(), new R(), new Sibling(), "text",
        new int[1], new boolean[1], new byte[1], new long[1], new int[1][1], new Object[1], new I[1], new L[1],
        new R[1], new A[1], new H[1][1], new String[1], new Serializable[1], new Object[1][1]};
    Digest digest = new Digest();
    for (int i = 0; i < 3000; i++) {
      digest.add(test(values[6]));
      cast(values[6], i & 1);
      store((Object[]) values[15], values[6]);
    }
    for (int round = 0; round < 150; round++) {
      for (Object o : values) {
        digest.add(test(o));
      }
    }
    digest.print("hot");
    for (Object o : values) {
      StringBuilder line = new StringBuilder(Integer.toBinaryString(test(o))).append(' ');
      for (int kind = 0; kind < 5; kind++) {
        try {
          line.append(cast(o, kind) == o ? 'y' : '?');
        } catch (ClassCastException e) {
          line.append('n');
        }
      }
      for (Object other : values) {
        if (other instanceof Object[] array) {
          try {
            store(array, o);
            line.append('S');
          } catch (ArrayStoreException e) {
            line.append('-');
          }
        }
        if (other != null && o != null) {
          digest.add(other.getClass().isInstance(o));
          digest.add(o.getClass().isAssignableFrom(other.getClass()));
        }
      }
      System.out.println(line);
    }
    digest.print("reflective");
  }
}
