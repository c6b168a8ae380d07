// Defines, initialises and calls COUNT classes, a hundred to a loader, and keeps them all.

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

public class ManyClasses {
  static final int CLASSES_PER_LOADER = 100;

  public static class Step000000 implements IntUnaryOperator {
    static final int[] TABLE = {3, 5, 7, 11};
    @Override
    public int applyAsInt(int value) {
      return value * 31 + TABLE[value & 3] + getClass().getName().hashCode();
    }
  }

  static final class Loader extends ClassLoader {
    Class<?> define(String classFile) {
      byte[] bytes = classFile.getBytes(StandardCharsets.ISO_8859_1);
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  public static void main(String[] args) throws Exception {
    String template;
    try (InputStream input = ManyClasses.class.getResourceAsStream("ManyClasses$Step000000.class")) {
      template = new String(input.readAllBytes(), StandardCharsets.ISO_8859_1);
    }
    List<IntUnaryOperator> steps = new ArrayList<>();
    Loader loader = null;
    for (int i = 0; i < Integer.parseInt(args[0]); i++) {
      loader = i % CLASSES_PER_LOADER == 0 ? new Loader() : loader;
      Class<?> type = loader.define(template.replace("Step000000", "Step" + (100_000 + i)));
      steps.add((IntUnaryOperator) type.getConstructor().newInstance());
    }
    int value = 0;
    for (IntUnaryOperator step : steps) {
      value = step.applyAsInt(value);
    }
    System.out.println(value);
  }
}
