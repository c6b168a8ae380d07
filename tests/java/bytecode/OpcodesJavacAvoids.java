// swap, nop, goto_w, the narrow forms of dup2, an irreducible loop, and the narrowing that stores and returns imply.
// allow-jit: deoptimized refused

import static support.Opcodes.*;

import java.util.function.IntUnaryOperator;

public class OpcodesJavacAvoids {
  static void run(String name, java.util.function.BiConsumer<ClassBuilder, ClassBuilder.Code> body) throws Exception {
    ClassBuilder builder = new ClassBuilder(
        49, PUBLIC, "OpcodesJavacAvoids_" + name, "java/lang/Object", "java/util/function/IntUnaryOperator");
    ClassBuilder.Code code = builder.method(PUBLIC, "applyAsInt", "(I)I");
    body.accept(builder, code);
    code.op(IRETURN);
    IntUnaryOperator operator =
        (IntUnaryOperator) new BytesLoader().define(builder.toBytes()).getConstructor().newInstance();
    Digest digest = new Digest();
    for (int i = 0; i < 5000; i++) {
      digest.add(operator.applyAsInt(i % 300));
    }
    digest.print(name);
  }
  public static void main(String[] args) throws Throwable {
    run("shuffles", (builder, code) -> {
      code.op(ILOAD, 1, BIPUSH, 3, SWAP, NOP, BIPUSH, 5, BIPUSH, 7, DUP2_X2, DUP2_X1, DUP_X2, POP2, DUP2);
      for (int i = 0; i < 4; i++) {
        code.op(ISUB, IMUL);
      }
    });
    run("wideJump",
        (builder, code)
            -> code.jump(GOTO_W, "far")
                .label("back")
                .op(ILOAD, 1, IRETURN)
                .label("far")
                .op(WIDE, IINC, 0, 1, 0x80, 0)
                .jump(GOTO_W, "back")
                .label("end")
                .op(ICONST_0));
    run("irreducible", (builder, code) -> {
      code.op(ICONST_0, ISTORE, 2, ILOAD, 1).jump(IFEQ, "second");
      code.label("first")
          .op(IINC, 2, 3)
          .label("second")
          .op(IINC, 2, 1, IINC, 1, -9, ILOAD, 1)
          .jump(IFGT, "first")
          .op(ILOAD, 2);
    });
    run("booleanArray",
        (builder, code) -> code.op(ICONST_1, NEWARRAY, 4, DUP, ICONST_0, ILOAD, 1, BASTORE, ICONST_0, BALOAD));
    for (String type : new String[] {"Z", "B", "C", "S"}) {
      run("narrow" + type, (builder, code) -> {
        builder.field(STATIC, "field", type).method(STATIC, "narrow", "(I)" + type).op(ILOAD, 0, IRETURN);
        code.op(ILOAD, 1, SIPUSH, 0x81, 0x23, IMUL, DUP)
            .member(PUTSTATIC, builder.name, "field", type)
            .member(INVOKESTATIC, builder.name, "narrow", "(I)" + type)
            .member(GETSTATIC, builder.name, "field", type)
            .op(IADD);
      });
    }
  }
}
