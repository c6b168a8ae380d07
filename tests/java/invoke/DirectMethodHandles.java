// Every kind of direct handle, exact and converting invocation, and the ways in which a lookup or a call fails.
// allow-jit: deoptimized

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.*;
import java.util.*;

public class DirectMethodHandles {
  static class Base {
    String name() {
      return "base";
    }
  }
  static final class Derived extends Base {
    static long total;
    double ratio;
    Derived(double ratio) {
      this.ratio = ratio;
    }
    @Override
    String name() {
      return "derived";
    }
    static MethodHandles.Lookup lookup() {
      return MethodHandles.lookup();
    }
  }
  static long mix(int a, long b, double c, String d) {
    return a + b + (long) c + d.length();
  }
  static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  static final MethodHandle MIX = findMix();
  static MethodHandle findMix() {
    try {
      return LOOKUP.findStatic(
          DirectMethodHandles.class, "mix", methodType(long.class, int.class, long.class, double.class, String.class));
    } catch (ReflectiveOperationException e) {
      throw new AssertionError(e);
    }
  }
  public static void main(String[] args) throws Throwable {
    MethodHandle create = LOOKUP.findConstructor(Derived.class, methodType(void.class, double.class));
    MethodHandle virtual = LOOKUP.findVirtual(Base.class, "name", methodType(String.class));
    MethodHandle size = LOOKUP.findVirtual(Collection.class, "size", methodType(int.class));
    MethodHandle getter = LOOKUP.findGetter(Derived.class, "ratio", double.class);
    MethodHandle setter = LOOKUP.findStaticSetter(Derived.class, "total", long.class);
    Collection<?>[] collections = {List.of(1), new HashSet<>(), new ArrayDeque<>(List.of(1, 2))};
    for (int i = 0; i < 25000; i++) {
      Derived derived = (Derived) create.invokeExact(i * 0.5);
      setter.invokeExact(Derived.total
          + (long) MIX.invokeExact((int) size.invokeExact(collections[i % 3]), 2L, (double) getter.invokeExact(derived),
              (String) virtual.invoke(i % 2 == 0 ? derived : new Base())));
    }
    System.out.println(Derived.total + " " + MIX + " " + LOOKUP.revealDirect(virtual) + " "
        + MethodHandles.reflectAs(java.lang.reflect.Field.class, getter));
    System.out.println(Derived.lookup()
            .findSpecial(Base.class, "name", methodType(String.class), Derived.class)
            .invoke(new Derived(0)));
    System.out.println(MIX.invoke((byte) 1, Integer.valueOf(2), 3f, (Object) "four") + " "
        + MIX.invokeWithArguments(1, 2, 3, "") + " "
        + LOOKUP.unreflect(String.class.getMethod("format", String.class, Object[].class)).invoke("%s-%s", 1, 2));
    System.out.println(MethodHandles.publicLookup()
                           .findVirtual(int[].class, "clone", methodType(Object.class))
                           .invoke(new int[1])
                           .getClass()
        + " " + LOOKUP.findVirtual(List.class, "toString", methodType(String.class)).invoke(List.of(3)));
    Show.result("inexact", () -> (int) MIX.invokeExact(1, 2L, 3.0, ""));
    Show.result("bad cast", () -> MIX.invoke(1, 2, 3, (Object) 4));
    Show.result("null receiver", () -> virtual.invoke((Base) null));
    Show.result("no method", () -> LOOKUP.findStatic(Base.class, "absent", methodType(void.class)));
    Show.result("no field", () -> LOOKUP.findGetter(Base.class, "absent", int.class));
    Show.result("not static", () -> LOOKUP.findStatic(Base.class, "name", methodType(String.class)));
    Show.result("private", () -> LOOKUP.findGetter(String.class, "value", byte[].class));
    try {
      MIX.invoke(1, 2, 3, null);
    } catch (NullPointerException e) {
      Show.trace(e);
    }
  }
}
