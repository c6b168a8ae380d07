import java.io.*;
import java.util.*;
import java.util.concurrent.Callable;

/** Damage SEED FIRST END [FOLDER]: links and runs those mutants and prints a line about each, or only saves them. */
public final class Damage {
  private static final String[] VICTIMS = {
      "Arithmetic", "Tables", "Switches", "Handlers", "Monitors", "Fields", "Calls", "Lambdas"};

  private static final class Loader extends ClassLoader {
    Class<?> define(String name, byte[] bytes) {
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  private static String attempt(String name, byte[] bytes) {
    Class<?> type;
    try {
      type = new Loader().define(name, bytes);
      type.getDeclaredConstructors(); // Links it.
    } catch (LinkageError refusal) {
      return "refused " + refusal.getClass().getSimpleName();
    }
    try {
      Object result = ((Callable<?>) type.getConstructor().newInstance()).call();
      return "returned " + Arrays.deepToString(new Object[] {result}).replaceAll("@\\p{XDigit}+", "").hashCode();
    } catch (Throwable thrown) {
      return "threw " + thrown.getClass().getSimpleName();
    }
  }

  public static void main(String[] args) throws IOException {
    long seed = Long.parseLong(args[0]);
    for (int index = Integer.parseInt(args[1]); index < Integer.parseInt(args[2]); index++) {
      String name = "Victims$" + VICTIMS[index % VICTIMS.length];
      Random random = new Random(new SplittableRandom(seed << 32 | index).nextLong());
      try (InputStream sound = ClassLoader.getSystemResourceAsStream(name + ".class")) {
        byte[] bytes = new Mutator(sound.readAllBytes(), random).damage();
        if (args.length > 3) {
          java.nio.file.Files.write(java.nio.file.Path.of(args[3], index + ".class"), bytes);
        } else {
          System.out.println(index + " " + attempt(name, bytes));
        }
      }
    }
  }

  private Damage() {}
}
