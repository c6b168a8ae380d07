// What looks constant but is not: elements of a static final array, System.out, a final field set by reflection.
// allow-jit: deoptimized

import java.io.*;
import java.lang.reflect.Field;

public class ConstantsThatChange {
  static final int[] TABLE = {1, 2};
  static final class Setting {
    final int value;
    Setting(int value) {
      this.value = value;
    }
  }
  static final Setting SETTING = new Setting(10);
  static int once = 100;
  static int read() {
    return TABLE[1] + SETTING.value + once;
  }
  static PrintStream output() {
    return System.out;
  }
  public static void main(String[] args) throws Throwable {
    PrintStream original = System.out;
    long total = 0;
    for (int i = 0; i < 30000; i++) {
      total += read() + (output() == original ? 1 : 0);
    }
    System.gc();
    TABLE[1] = 3;
    once = 200;
    Field field = Setting.class.getDeclaredField("value");
    field.setAccessible(true);
    field.setInt(SETTING, 20);
    System.setOut(new PrintStream(new ByteArrayOutputStream()));
    original.println(total + " " + read() + " " + (output() == original));
  }
}
