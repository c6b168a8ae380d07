// A method that calls one short-lived class after another is compiled again and again. Its old code must be freed, but
// not while a frame of it is still waiting.
// modes: quick blocking

import java.io.IOException;
import java.nio.file.*;
import java.util.function.IntUnaryOperator;

public class DiscardedCodeIsFreed {
  static final String NAME = "DiscardedCodeIsFreed$Plugin";
  static final byte[] BYTES = BytesLoader.read(NAME);
  static final int ROUNDS = 100;
  static final int ALLOWED_KILOBYTES = 32;
  static IntUnaryOperator plugin;

  public static class Plugin implements IntUnaryOperator {
    @Override
    public int applyAsInt(int value) {
      return value * 31 + 7;
    }
  }

  static IntUnaryOperator newPlugin() throws ReflectiveOperationException {
    return (IntUnaryOperator) new BytesLoader().define(BYTES).getConstructor().newInstance();
  }

  static int drive(int value, Runnable meanwhile) {
    value = plugin.applyAsInt(plugin.applyAsInt(value) ^ plugin.applyAsInt(value + 1));
    meanwhile.run();
    return plugin.applyAsInt(plugin.applyAsInt(value) ^ plugin.applyAsInt(value + 2));
  }

  static int countdown;

  // The first collection discards the code of the waiting `drive`, and the second finds it discarded.
  static void replacePluginAtLast() {
    if (--countdown > 0) {
      return;
    }
    try {
      for (int turn = 0; turn < 2; turn++) {
        plugin = newPlugin();
        System.gc();
      }
    } catch (ReflectiveOperationException thrown) {
      throw new AssertionError(thrown);
    }
  }

  static int runRounds(int value) {
    for (int round = 0; round < ROUNDS; round++) {
      countdown = 3000;
      while (countdown > 0) {
        value = drive(value, DiscardedCodeIsFreed::replacePluginAtLast);
      }
    }
    return value;
  }

  static long residentCodeKilobytes(String mappings) {
    long total = 0;
    for (int at = mappings.indexOf(" rwxp "); at >= 0; at = mappings.indexOf(" rwxp ", at + 1)) {
      int figure = mappings.indexOf("\nRss:", at) + "\nRss:".length();
      total += Long.parseLong(mappings.substring(figure, mappings.indexOf("kB", figure)).trim());
    }
    return total;
  }

  static String mappings() throws IOException {
    return Files.readString(Path.of("/proc/self/smaps"));
  }

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    plugin = newPlugin();
    mappings(); // So that its own code is there before the first measurement.
    int value = runRounds(runRounds(1));
    String before = mappings();
    value = runRounds(runRounds(value));
    String after = mappings();
    long growth = residentCodeKilobytes(after) - residentCodeKilobytes(before);
    System.out.println(value);
    System.out.println(residentCodeKilobytes(before) > 0 ? "there is code" : "no code was found");
    System.out.println(growth <= ALLOWED_KILOBYTES ? "flat" : "grew by " + growth + " KB");
  }
}
