// Method.invoke, Constructor.newInstance and Field convert, check and wrap, before and after accessors are generated.
// allow-jit: deoptimized

import java.lang.reflect.*;
import java.util.*;

public class CallsAndFields {
  static class Target {
    static final int FIXED = 1;
    private byte small;
    volatile double real;
    String text;
    Target(int value) {
      if (value < 0) {
        throw new IllegalArgumentException();
      }
      small = (byte) value;
    }
    private static long widen(long a, double b, int c) {
      return a + (long) b + c;
    }
    char letter(boolean upper) {
      return upper ? 'A' : 'a';
    }
    void fail() throws java.io.IOException {
      throw new java.io.IOException();
    }
  }
  static final class Sub extends Target {
    Sub() {
      super(1);
    }
    @Override
    char letter(boolean upper) {
      return 'S';
    }
  }
  public static void main(String[] args) throws Throwable {
    Method widen = Target.class.getDeclaredMethod("widen", long.class, double.class, int.class);
    Method letter = Target.class.getDeclaredMethod("letter", boolean.class);
    Constructor<Target> create = Target.class.getDeclaredConstructor(int.class);
    for (int round = 0; round < 2; round++) {
      Show.result("widening", () -> widen.invoke(null, (byte) 1, 2L, 'c'));
      Show.result("narrowing", () -> widen.invoke(null, 1, 2, 3L));
      Show.result("too few", () -> widen.invoke(null, 1));
      Show.result("virtual", () -> letter.invoke(new Sub(), true));
      Show.result("null receiver", () -> letter.invoke(null, true));
      Show.result("constructor throws", () -> create.newInstance(-1));
      long total = 0;
      for (int i = 0; i < 3000; i++) {
        total += (Long) widen.invoke(null, i, 1f, letter.invoke(create.newInstance(i), i % 2 == 0));
      }
      System.out.println(total);
    }
    Target target = new Target(200);
    Show.result("checked exception", () -> Target.class.getDeclaredMethod("fail").invoke(target));
    Show.result("wrong receiver", () -> Target.class.getDeclaredMethod("fail").invoke("x"));
    Show.result("abstract", () -> Number.class.getConstructor().newInstance());
    Show.result("interface method", () -> List.class.getMethod("size").invoke(List.of(1, 2)));
    Show.result("void", () -> Thread.class.getMethod("yield").invoke(null));
    Field small = Target.class.getDeclaredField("small");
    Field real = Target.class.getDeclaredField("real");
    real.setChar(target, 'a');
    System.out.println(small.get(target) + " " + small.getDouble(target) + " " + real.get(target));
    Show.outcome("narrow field", () -> small.setInt(target, 1));
    Show.outcome("static final", () -> Target.class.getDeclaredField("FIXED").set(null, 2));
    Show.outcome("wrong type", () -> Target.class.getDeclaredField("text").set(target, 1));
    Object longs = Array.newInstance(long.class, 2);
    Array.setByte(longs, 0, (byte) -1);
    Array.set(longs, 1, 'x');
    System.out.println(
        Array.get(longs, 0) + " " + Array.getFloat(longs, 1) + " " + Array.newInstance(int[].class, 1, 2).getClass());
    Show.result("narrow element", () -> Array.getInt(longs, 0));
    Show.result("index", () -> Array.get(longs, 2));
    Show.result("not an array", () -> Array.getLength("x"));
    Show.result("void array", () -> Array.newInstance(void.class, 1));
    Show.outcome("element type", () -> Array.set(new String[1], 0, 1));
  }
}
