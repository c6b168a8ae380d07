// Old class files use jsr and ret. In the subroutine, one local is a reference or an int, depending on the caller.
// allow-jit: refused deoptimized

import static support.Opcodes.*;

import java.util.function.IntFunction;

public class SubroutinesUnderCollection {
  static int calls;
  public static void collect() {
    if (calls++ % 1000 < 4) {
      System.gc();
    }
  }
  public static void main(String[] args) throws Throwable {
    String self = "SubroutinesUnderCollection";
    ClassBuilder builder = new ClassBuilder(46, PUBLIC, "Old", "java/lang/Object", "java/util/function/IntFunction");
    ClassBuilder.Code code = builder.method(PUBLIC, "apply", "(I)Ljava/lang/Object;");
    code.op(ILOAD, 1).jump(IFEQ, "number");
    code.op(ILOAD, 1)
        .member(INVOKESTATIC, "java/lang/Integer", "toHexString", "(I)Ljava/lang/String;")
        .op(ASTORE, 2)
        .jump(JSR, "outer")
        .op(ALOAD, 2, ARETURN);
    code.label("number")
        .op(SIPUSH, 0x12, 0x38, ISTORE, 2)
        .jump(JSR_W, "outer")
        .op(ILOAD, 2)
        .member(INVOKESTATIC, "java/lang/Integer", "valueOf", "(I)Ljava/lang/Integer;")
        .op(ARETURN);
    code.label("outer").op(ASTORE, 3).member(INVOKESTATIC, self, "collect", "()V").jump(JSR, "inner").op(RET, 3);
    code.label("inner").member(INVOKESTATIC, self, "collect", "()V").op(ASTORE, 4, WIDE, RET, 0, 4);
    IntFunction<?> old = (IntFunction<?>) new BytesLoader().define(builder.toBytes()).getConstructor().newInstance();
    Digest digest = new Digest();
    for (int i = 0; i < 3000; i++) {
      digest.add(old.apply(i % 2 * i).toString());
    }
    digest.print("subroutines");
    System.out.println(old.apply(0) + " " + old.apply(255) + " " + calls);
  }
}
