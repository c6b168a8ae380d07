// Capturing and plain lambdas, each kind of method reference, bridges, markers and serializable lambdas.
// allow-jit: deoptimized

import java.io.*;
import java.util.*;
import java.util.function.*;

public class Lambdas {
  interface Marker {}
  interface TextSource extends Supplier<String> {
    @Override String get();
  }
  private int base = 5;
  private long plus(long x) {
    return base + x;
  }
  Supplier<String> parentText() {
    return () -> super.equals(this) + " " + base;
  }
  static DoubleUnaryOperator capture(byte a, long b, double c, String d) {
    return x -> a + b + c * x + d.length();
  }
  public static void main(String[] args) throws Throwable {
    Lambdas self = new Lambdas();
    Function<Integer, Long> widening = self::plus;
    BiFunction<Lambdas, Long, Object> unbound = Lambdas::plus;
    IntFunction<int[]> array = int[] ::new;
    Supplier<List<String>> constructor = ArrayList::new;
    ToIntFunction<List<?>> viaInterface = List::size;
    Function<String, List<String>> varargs = Arrays::asList;
    Supplier<String> bridged = (TextSource & Marker) () -> "bridged";
    Function<Integer, Function<Integer, Integer>> curried = a -> b -> a * b;
    System.out.println(widening.apply(1) + " " + unbound.apply(self, 2L) + " " + array.apply(3).length + " "
        + viaInterface.applyAsInt(constructor.get()) + " " + varargs.apply("v") + " " + bridged.get() + " "
        + (bridged instanceof Marker) + " " + self.parentText().get());
    double total = 0;
    for (int i = 0; i < 10000; i++) {
      total += capture((byte) i, i, 0.5, "abc").applyAsDouble(i) + curried.apply(i).apply(3);
    }
    System.out.println(total + " " + bridged.getClass().isSynthetic());
    Show.result("null receiver", () -> unbound.apply(null, 1L));
    Show.result("null argument", () -> widening.apply(null));
    Runnable failing = () -> {
      throw new IllegalStateException();
    };
    try {
      failing.run();
    } catch (IllegalStateException e) {
      Show.trace(e);
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int offset = args.length + 7;
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject((IntUnaryOperator & Serializable) x -> x + offset);
    }
    System.out.println(
        ((IntUnaryOperator) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject())
            .applyAsInt(1));
  }
}
