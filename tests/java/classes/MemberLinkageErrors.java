// A reference to a member that is missing, of the wrong kind or inaccessible fails when it runs, each time, hot or
// cold.
// allow-jit: deoptimized

import static support.Opcodes.*;

import java.util.function.*;

public class MemberLinkageErrors {
  static final String TEXT = "()Ljava/lang/String;";
  static void attempt(String label, Consumer<ClassBuilder.Code> body) throws Exception {
    ClassBuilder target = new ClassBuilder(55, "other/Target")
                              .field(PUBLIC, "field", "I")
                              .field(PUBLIC | STATIC | FINAL, "fixed", "I")
                              .field(PRIVATE | STATIC, "secret", "I");
    target.returning(PUBLIC, "virtual", "v")
        .returning(PUBLIC | STATIC, "shared", "s")
        .returning(PRIVATE | STATIC, "hidden", "h")
        .returning(STATIC, "packaged", "p")
        .method(PUBLIC | STATIC | NATIVE, "unbound", TEXT);
    ClassBuilder caller =
        new ClassBuilder(49, PUBLIC, "MemberLinkageErrorsCaller", "java/lang/Object", "java/util/function/IntConsumer");
    ClassBuilder.Code code =
        caller.method(PUBLIC, "accept", "(I)V").op(ILOAD, 1).jump(IFGT, "use").op(RETURN).label("use");
    body.accept(code);
    code.op(RETURN);
    BytesLoader loader = new BytesLoader()
                             .with(target)
                             .with(caller)
                             .with(new ClassBuilder(55, PUBLIC | ABSTRACT, "Abstract", "java/lang/Object"))
                             .with(new ClassBuilder(55, 0, "other/Packaged", "java/lang/Object"));
    IntConsumer consumer = (IntConsumer) loader.loadClass(caller.name).getConstructor().newInstance();
    Show.outcome(label, () -> consumer.accept(1));
    for (int i = 0; i < 5000; i++) {
      consumer.accept(0);
    }
    Show.outcome("  again", () -> consumer.accept(1));
  }
  public static void main(String[] args) throws Throwable {
    String target = "other/Target";
    attempt("sound", code -> code.member(INVOKESTATIC, target, "shared", TEXT));
    attempt("missing class", code -> code.create("Missing"));
    attempt("missing method", code -> code.member(INVOKESTATIC, target, "shared", "()I"));
    attempt("missing field", code -> code.member(GETSTATIC, target, "fixed", "J"));
    attempt("static call of an instance method", code -> code.member(INVOKESTATIC, target, "virtual", TEXT));
    attempt(
        "virtual call of a static method", code -> code.create(target).member(INVOKEVIRTUAL, target, "shared", TEXT));
    attempt("static read of an instance field", code -> code.member(GETSTATIC, target, "field", "I"));
    attempt("instance read of a static field", code -> code.create(target).member(GETFIELD, target, "fixed", "I"));
    attempt("interface call on a class", code -> code.create(target).member(INVOKEINTERFACE, target, "virtual", TEXT));
    attempt("interface not implemented",
        code -> code.create(target).member(INVOKEINTERFACE, "java/lang/Runnable", "run", "()V"));
    attempt("private method", code -> code.member(INVOKESTATIC, target, "hidden", TEXT));
    attempt("package method", code -> code.member(INVOKESTATIC, target, "packaged", TEXT));
    attempt("private field", code -> code.member(GETSTATIC, target, "secret", "I"));
    attempt("final field", code -> code.op(ICONST_1).member(PUTSTATIC, target, "fixed", "I"));
    attempt("package class", code -> code.create("other/Packaged"));
    attempt("package not exported", code -> code.member(INVOKESTATIC, "jdk/internal/misc/VM", "isBooted", "()Z"));
    attempt("abstract class", code -> code.create("Abstract"));
    attempt("native without a library", code -> code.member(INVOKESTATIC, target, "unbound", TEXT));
  }
}
