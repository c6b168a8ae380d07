// JVMS 4.10: each method is verified as Java 5's (by inference), Java 6's (by either way) and Java 17's (by stack map).
// allow-jit: deoptimized
// stress-every: 5000

import static support.Opcodes.*;

import java.util.function.*;

public class Verification {
  static final String OBJECT = "java/lang/Object";
  static final String STRING = "java/lang/String";
  static final String NUMBER = "java/lang/Number";
  static final String INTEGER = "java/lang/Integer";
  static final String LIST = "java/util/AbstractList";

  static void check(String label, String parent, Consumer<ClassBuilder> members) {
    StringBuilder verdicts = new StringBuilder(label + ":");
    for (int version : new int[] {49, 50, 61}) {
      ClassBuilder builder = new ClassBuilder(version, PUBLIC | SUPER, "Subject", parent);
      members.accept(builder);
      try {
        Class.forName("Subject", true, new BytesLoader().with(builder));
        verdicts.append(" accepted");
      } catch (LinkageError | ClassNotFoundException e) {
        verdicts.append(" ").append(e.getClass().getSimpleName());
      }
    }
    System.out.println(verdicts);
  }
  static void method(String label, String descriptor, Consumer<ClassBuilder.Code> body) {
    check(label, OBJECT, builder -> body.accept(builder.method(STATIC, "run", descriptor)));
  }
  static void constructor(String label, Consumer<ClassBuilder.Code> body) {
    check(label, OBJECT, builder -> body.accept(builder.field(0, "own", "I").method(0, "<init>", "(I)V")));
  }
  static void inList(String label, String descriptor, Consumer<ClassBuilder.Code> body) {
    check(label, LIST, builder -> body.accept(builder.method(0, "run", descriptor)));
  }
  static void returns(String from, String to) {
    method(from + " as " + to, "(" + from + ")" + to, code -> code.op(ALOAD, 0, ARETURN));
  }
  /** Leaves one of its two references on the stack, which the stack map calls `joined`. */
  static ClassBuilder.Code either(ClassBuilder.Code code, String first, String second, String joined) {
    code.op(ILOAD, 0).jump(IFEQ, "else").op(ALOAD, 1).jump(GOTO, "end");
    return code.label("else").frame("I " + first + " " + second, "").op(ALOAD, 2).label("end").frame("", joined);
  }

  static void assignments() {
    String[] types = {"Ljava/lang/Object;", "Ljava/lang/Number;", "Ljava/lang/Integer;", "Ljava/lang/Runnable;",
        "Ljava/lang/Cloneable;", "[I", "[B", "[[I", "[Ljava/lang/Object;", "[Ljava/lang/Number;",
        "[[Ljava/lang/Integer;"};
    for (String from : types) {
      for (String to : types) {
        returns(from, to);
      }
    }
    returns("LMissing;", "LMissing;");
    returns("LMissing;", "Ljava/lang/Object;");
    returns("LMissing;", "Ljava/lang/Number;");
    returns("Ljava/lang/String;", "LMissing;");
    returns("[LI;", "[I");
    method("null as a missing class", "()LMissing;", code -> code.op(ACONST_NULL, ARETURN));
  }

  static void values() {
    method("int as reference", "()Ljava/lang/Object;", code -> code.op(ICONST_0, ARETURN));
    method("float as int", "()I", code -> code.op(FCONST_0, IRETURN));
    method("no result", "()I", code -> code.op(RETURN));
    method("underflow", "()V", code -> code.op(POP, RETURN));
    method("overflow", "()V", code -> code.op(LCONST_0, DUP2, DUP2, DUP2, DUP2, DUP2, ICONST_0, RETURN));
    method("half a long", "()V", code -> code.op(LCONST_0, POP, RETURN));
    method("swapped long", "()V", code -> code.op(LCONST_0, ICONST_0, SWAP, RETURN));
    method("unset local", "()I", code -> code.op(ILOAD, 3, IRETURN));
    method("overwritten half", "(J)V", code -> code.op(ICONST_0, ISTORE, 1, LLOAD, 0, RETURN));
    method("overlapping longs", "(IJ)V", code -> code.op(LCONST_0, LSTORE, 0, LLOAD, 1, RETURN));
    method("off the end", "()V", code -> code.op(NOP));
    method("bytes of booleans", "([Z)I", code -> code.op(ALOAD, 0, ICONST_0, BALOAD, IRETURN));
    method("ints of bytes", "([B)I", code -> code.op(ALOAD, 0, ICONST_0, IALOAD, IRETURN));
    method("references of ints", "([I)V", code -> code.op(ALOAD, 0, ICONST_0, AALOAD, RETURN));
    method("any store", "([[I)V", code -> code.op(ALOAD, 0, ICONST_0).text("").op(AASTORE, RETURN));
    method("length of a string", "()I", code -> code.text("").op(ARRAYLENGTH, IRETURN));
    method("length of null", "()I", code -> code.op(ACONST_NULL, ARRAYLENGTH, IRETURN));
    method("thrown string", "()V", code -> code.text("").op(ATHROW));
    method("stranger's field", "()I", code -> code.text("").member(GETFIELD, INTEGER, "value", "I").op(IRETURN));
    method(
        "stranger's method", "()I", code -> code.text("").member(INVOKEVIRTUAL, NUMBER, "intValue", "()I").op(IRETURN));
    method("any interface", "()V",
        code -> code.text("").member(INVOKEINTERFACE, "java/lang/Runnable", "run", "()V").op(RETURN));
  }

  static void joins() {
    String numbers = "(ILjava/lang/Integer;Ljava/lang/Long;)";
    method("common superclass", numbers + "Ljava/lang/Number;",
        code -> either(code, INTEGER, "java/lang/Long", NUMBER).op(ARETURN));
    method("one side only", numbers + "Ljava/lang/Integer;",
        code -> either(code, INTEGER, "java/lang/Long", NUMBER).op(ARETURN));
    method("false frame", numbers + "Ljava/lang/Object;",
        code -> either(code, INTEGER, "java/lang/Long", INTEGER).op(ARETURN));
    method("joined arrays", "(I[Ljava/lang/Integer;[Ljava/lang/Long;)Ljava/lang/Number;",
        code
        -> either(code, "[Ljava/lang/Integer;", "[Ljava/lang/Long;", "[Ljava/lang/Number;")
            .op(ICONST_0, AALOAD, ARETURN));
    method("joined primitive arrays", "(I[I[B)I", code -> either(code, "[I", "[B", OBJECT).op(ARRAYLENGTH, IRETURN));
    method("joined nested arrays", "(I[[I[[B)I",
        code -> either(code, "[[I", "[[B", "[Ljava/lang/Object;").op(ARRAYLENGTH, IRETURN));
    method("no frame", "(I)V", code -> code.op(ILOAD, 0).jump(IFEQ, "end").label("end").op(RETURN));
    method("dead code", "()V", code -> code.op(RETURN, POP, RETURN));
    method("growing stack", "()V", code -> code.label("top").frame("", "").op(ICONST_0).jump(GOTO, "top"));
    method("local changes in a loop", "(I)V",
        code -> code.label("top").frame("I", "").op(IINC, 0, 1, ACONST_NULL, ASTORE, 0).jump(GOTO, "top"));
    method("too many locals in a frame", "()V", code -> code.op(NOP).frame("J J J J J J J", "").op(RETURN));
    method("frame with a false new", "()V", code -> code.op(NOP).frame("new@0", "").op(RETURN));
  }

  static ClassBuilder.Code guarded(ClassBuilder.Code code, String caught, String locals) {
    code.label("from").op(ACONST_NULL, ASTORE, 0, NOP).label("to").op(RETURN).handler("from", "to", "handler", caught);
    return code.label("handler").frame(locals, caught == null ? "java/lang/Throwable" : caught);
  }

  static void handlersAndSubroutines() {
    method("handler", "(I)V", code -> guarded(code, "java/lang/Error", "").op(ATHROW));
    method("handler of strings", "(I)V", code -> guarded(code, STRING, "").op(RETURN));
    method("handler of a missing class", "(I)V", code -> guarded(code, "Missing", "").op(RETURN));
    method("handler reads a changed local", "(I)V", code -> guarded(code, null, "I").op(ILOAD, 0, RETURN));
    method("subroutine keeps each caller's locals", "()Ljava/lang/String;", code -> {
      code.op(ICONST_0, ISTORE, 0).jump(JSR, "sub").text("").op(ASTORE, 0).jump(JSR, "sub").op(ALOAD, 0, ARETURN);
      code.label("sub").op(ASTORE, 1, RET, 1);
    });
    method("subroutine changes a local", "(Ljava/lang/Integer;)Ljava/lang/Integer;",
        code -> code.jump(JSR, "sub").op(ALOAD, 0, ARETURN).label("sub").op(ASTORE, 1).text("").op(ASTORE, 0, RET, 1));
    method("address as object", "()V", code -> code.jump(JSR, "sub").label("sub").op(ASTORE, 0, ALOAD, 0, RETURN));
    method("return to an int", "(I)V", code -> code.op(RET, 0));
  }

  static ClassBuilder.Code construct(ClassBuilder.Code code, String type) {
    return code.member(INVOKESPECIAL, type, "<init>", "()V");
  }

  static void fresh(String label, String type, Consumer<ClassBuilder.Code> body) {
    check(label, OBJECT,
        builder -> body.accept(builder.method(STATIC, "run", "()Ljava/lang/Object;").indexed(NEW, builder.type(type))));
  }

  static void initialisation() {
    fresh("uninitialised result", OBJECT, code -> code.op(ARETURN));
    fresh("copy in a local", OBJECT, code -> construct(code.op(DUP, ASTORE, 0), OBJECT).op(ALOAD, 0, ARETURN));
    fresh("initialised twice", OBJECT, code -> construct(construct(code.op(DUP, DUP), OBJECT), OBJECT).op(ARETURN));
    fresh("superclass's constructor", STRING, code -> construct(code.op(DUP), OBJECT).op(ARETURN));
    fresh("new across a jump", OBJECT,
        code -> construct(code.jump(GOTO, "on").label("on").frame("", "new@0").op(DUP), OBJECT).op(ARETURN));
    constructor("no super call", code -> code.op(RETURN));
    constructor("throws instead", code -> code.op(ACONST_NULL, ATHROW));
    constructor("stranger's constructor", code -> construct(code.op(ALOAD, 0), STRING).op(RETURN));
    constructor("this(...)", code -> construct(code.op(ALOAD, 0), "Subject").op(RETURN));
    constructor("early store",
        code -> construct(code.op(ALOAD, 0, DUP, ICONST_0).member(PUTFIELD, "Subject", "own", "I"), OBJECT).op(RETURN));
    constructor("early load",
        code -> construct(code.op(ALOAD, 0, DUP).member(GETFIELD, "Subject", "own", "I").op(POP), OBJECT).op(RETURN));
    constructor("early call",
        code -> construct(code.op(ALOAD, 0, DUP).member(INVOKEVIRTUAL, OBJECT, "notify", "()V"), OBJECT).op(RETURN));
    constructor("forgotten this", code -> code.jump(GOTO, "on").label("on").frame("", "").op(RETURN));
    constructor("super call on one path",
        code
        -> construct(code.op(ILOAD, 1).jump(IFEQ, "end").op(ALOAD, 0), OBJECT).label("end").frame("", "").op(RETURN));
  }

  static void protectedMembers() {
    for (String type : new String[] {"LSubject;", "Ljava/util/ArrayList;"}) {
      inList("modCount of " + type, "(" + type + ")I",
          code -> code.op(ALOAD, 1).member(GETFIELD, LIST, "modCount", "I").op(IRETURN));
    }
    for (String type : new String[] {"LSubject;", "Ljava/lang/Object;", "[I"}) {
      inList("clone of " + type, "(" + type + ")V",
          code -> code.op(ALOAD, 1).member(INVOKEVIRTUAL, OBJECT, "clone", "()Ljava/lang/Object;").op(RETURN));
    }
    check("protected constructor", LIST,
        builder -> construct(builder.method(0, "run", "()V").indexed(NEW, builder.type(LIST)), LIST).op(RETURN));
    inList("super call", "()V", code -> code.op(ALOAD, 0).member(INVOKESPECIAL, OBJECT, "notify", "()V").op(RETURN));
    inList("super call on another", "()V",
        code -> code.text("").member(INVOKESPECIAL, OBJECT, "notify", "()V").op(RETURN));
    inList("special call of a stranger", "()V",
        code -> code.op(ALOAD, 0).member(INVOKESPECIAL, STRING, "trim", "()V").op(RETURN));
    check("exempt superclass", "jdk/internal/reflect/MagicAccessorImpl", builder -> {});
  }

  static void encodings() {
    int lookupSwitch = 0xab;
    for (int padding : new int[] {0, 1}) {
      method("switch padded with " + padding, "()V",
          code -> code.op(ICONST_0, lookupSwitch, 0, padding, 0, 0, 0, 11, 0, 0, 0, 0).frame("", "").op(RETURN));
    }
    method("reserved frame", "()V", code -> code.op(RETURN).rawFrame(128));
    method("frame cut short", "()V", code -> code.op(RETURN).rawFrame(255, 0));
    method("bytes after the frames", "()V", code -> code.op(RETURN).rawFrame(0, 0));
    method("bytes after a misplaced frame", "()V", code -> code.op(BIPUSH, 1, RETURN).rawFrame(1, 0));
    method("unknown type in a frame", "()V", code -> code.op(RETURN).rawFrame(64, 9));
    method("text as a class in a frame", "()V", code -> code.op(RETURN).rawFrame(64, 7, 0, 1));
    method("chop of no locals", "()V", code -> code.op(RETURN).rawFrame(250, 0, 0));
    method("frame beyond the code", "()V", code -> code.op(RETURN).rawFrame(5));
    method("frame with too many locals", "()V", code -> code.frame("I ".repeat(30).trim(), "").op(RETURN));
    method("frame with too deep a stack", "()V", code -> code.frame("", "I ".repeat(30).trim()).op(RETURN));
    method("frame with an object of no new", "()V", code -> code.frame("new@0", "").op(RETURN));
  }

  public static void main(String[] args) {
    encodings();
    assignments();
    values();
    joins();
    handlersAndSubroutines();
    initialisation();
    protectedMembers();
  }
}
