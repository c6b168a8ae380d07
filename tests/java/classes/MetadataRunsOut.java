// Classes with huge tables of methods use up the room for metadata. That is an OutOfMemoryError, and it passes once
// they are unloaded.
// modes: background
// plans: generational
// timeout: 300

import static support.Opcodes.*;

public class MetadataRunsOut {
  static int defineSubclasses(int limit) {
    ClassBuilder wide = new ClassBuilder(52, "Wide");
    for (int method = 0; method < 12_000; method++) {
      wide.method(PUBLIC | NATIVE, "m" + method, "()V");
    }
    BytesLoader loader = new BytesLoader();
    loader.define(wide.toBytes());
    int defined = 0;
    try {
      for (; defined < limit; defined++) {
        loader.define(new ClassBuilder(52, PUBLIC | SUPER, "C" + defined, "Wide").toBytes());
      }
    } catch (OutOfMemoryError full) {
      loader = null;
    }
    return defined;
  }

  public static void main(String[] args) {
    int defined = defineSubclasses(20_000);
    System.out.println(defined > 5000);
    System.out.println(defined < 20_000);
    System.out.println(defineSubclasses(100));
  }
}
