// Classes that cannot be derived are rejected with the error that the JVMS names, and the loader stays usable.
// allow-jit: deoptimized

import static support.Opcodes.*;

public class BadHierarchies {
  public static sealed class Closed permits Only {}
  static final class Only extends Closed {}
  static ClassBuilder type(String name, String parent, String... interfaces) {
    return new ClassBuilder(55, PUBLIC, name, parent, interfaces);
  }
  public static void main(String[] args) {
    ClassBuilder[] builders = {type("Sound", "java/lang/Object"), type("NoParent", "Missing"),
        type("NoInterface", "java/lang/Object", "Missing"), type("FinalParent", "java/lang/String"),
        type("InterfaceParent", "java/lang/Runnable"), type("ClassAsInterface", "java/lang/Object", "java/lang/Thread"),
        type("HiddenParent", "java/lang/AbstractStringBuilder"), type("SealedParent", "BadHierarchies$Closed"),
        type("Egg", "Hen"), type("Hen", "Egg"),
        type("FinalMethod", "java/lang/Thread").returning(PUBLIC, "getName", "x"),
        type("java/lang/Intruder", "java/lang/Object")};
    BytesLoader loader = new BytesLoader().with("Renamed", type("Original", "java/lang/Object").toBytes());
    for (ClassBuilder builder : builders) {
      loader.with(builder);
    }
    for (ClassBuilder builder : builders) {
      Show.result(builder.name, () -> Class.forName(builder.name.replace('/', '.'), true, loader));
    }
    Show.result("wrong name", () -> loader.loadClass("Renamed"));
    Show.result("defined twice", () -> loader.define(builders[0].toBytes()));
    Show.result("still usable", () -> loader.define(type("Later", "Sound").toBytes()).getSuperclass());
  }
}
