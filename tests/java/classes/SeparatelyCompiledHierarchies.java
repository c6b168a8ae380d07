// Selection in hierarchies that javac would reject: conflicting or missing bodies, and overriding across packages.
// allow-jit: deoptimized

import static support.Opcodes.*;

import java.util.function.Supplier;

public class SeparatelyCompiledHierarchies {
  static final String OBJECT = "java/lang/Object";
  static final String TEXT = "()Ljava/lang/String;";
  static ClassBuilder type(String name, String parent, String... interfaces) {
    return new ClassBuilder(55, PUBLIC | SUPER, name, parent, interfaces);
  }
  static ClassBuilder contract(String name, String... parents) {
    return new ClassBuilder(55, PUBLIC | INTERFACE, name, OBJECT, parents);
  }
  static void call(int opcode, String owner, ClassBuilder receiver) throws Exception {
    ClassBuilder reabstracted = contract("a/Again", "a/One");
    reabstracted.method(PUBLIC | ABSTRACT, "name", TEXT);
    ClassBuilder caller = type("a/Caller", OBJECT, "java/util/function/Supplier");
    caller.method(PUBLIC, "get", "()Ljava/lang/Object;")
        .create(receiver.name)
        .member(opcode, owner, "name", TEXT)
        .op(ARETURN);
    BytesLoader loader = new BytesLoader()
                             .with(caller)
                             .with(receiver)
                             .with(reabstracted)
                             .with(contract("a/One").returning(PUBLIC, "name", "One"))
                             .with(contract("a/Two").returning(PUBLIC, "name", "Two"));
    loader.with(type("a/Base", OBJECT).returning(0, "name", "Base"))
        .with(type("a/Opens", "a/Base").returning(PUBLIC, "name", "Opens"))
        .with(type("b/Between", "a/Base").returning(0, "name", "Between"));
    Supplier<?> supplier = (Supplier<?>) loader.loadClass("a.Caller").getConstructor().newInstance();
    Show.result(receiver.name, () -> {
      for (int i = 0; i < 4000; i++) {
        supplier.get();
      }
      return supplier.get();
    });
  }
  public static void main(String[] args) throws Throwable {
    call(INVOKEVIRTUAL, "Conflict", type("Conflict", OBJECT, "a/One", "a/Two"));
    call(INVOKEINTERFACE, "a/One", type("Reabstracted", OBJECT, "a/One", "a/Again"));
    call(INVOKEINTERFACE, "a/Again", type("OneBodyLeft", OBJECT, "a/Two", "a/One", "a/Again"));
    call(INVOKEINTERFACE, "a/One", type("NotPublic", OBJECT, "a/One").returning(0, "name", "own"));
    call(INVOKEVIRTUAL, "a/Opens", type("PrivateDoesNotOverride", "a/Opens").returning(PRIVATE, "name", "own"));
    call(INVOKEVIRTUAL, "a/Opens", type("StaticDoesNotOverride", "a/Opens").returning(PUBLIC | STATIC, "name", "own"));
    call(INVOKEVIRTUAL, "a/Base", type("b/OtherPackage", "a/Base").returning(PUBLIC, "name", "own"));
    call(INVOKEVIRTUAL, "a/Base", type("b/Transitive", "a/Opens").returning(PUBLIC, "name", "own"));
    call(INVOKEVIRTUAL, "a/Base", type("a/BackInPackage", "b/Between").returning(0, "name", "own"));
  }
}
