// JVMS 5.4.3.5: a method handle constant resolves its member as an instruction would, and only then its type.
// allow-jit: deoptimized

import static support.Opcodes.*;

import java.util.function.Supplier;

public class HandleConstantsResolveTheirMember {
  static final int FIELD = 9;
  static final int METHOD = 10;
  static final int INTERFACE_METHOD = 11;
  static final int GET_STATIC = 2;
  static final int INVOKE_VIRTUAL = 5;
  static final int INVOKE_STATIC = 6;
  static final int NEW_INVOKE_SPECIAL = 8;

  static void load(int kind, int tag, String holder, String name, String descriptor) throws Exception {
    ClassBuilder builder = new ClassBuilder(55, PUBLIC, "User", "java/lang/Object", "java/util/function/Supplier");
    int member = builder.constant(tag, builder.type(holder), builder.nameAndType(name, descriptor));
    builder.method(PUBLIC, "get", "()Ljava/lang/Object;").indexed(LDC_W, builder.handle(kind, member)).op(ARETURN);
    var user = (Supplier<?>) new BytesLoader().define(builder.toBytes()).getConstructor().newInstance();
    Show.result(holder + "." + name + " " + descriptor, user::get);
  }

  public static void main(String[] args) throws Exception {
    load(INVOKE_STATIC, METHOD, "java/lang/Math", "abs", "(I)I");
    load(INVOKE_STATIC, METHOD, "java/lang/Math", "abs", "(LMissing;)I");
    load(GET_STATIC, FIELD, "java/lang/Math", "PI", "D");
    load(GET_STATIC, FIELD, "java/lang/Math", "PI", "LMissing;");
    load(NEW_INVOKE_SPECIAL, METHOD, "java/lang/String", "<init>", "(LMissing;)V");
    load(NEW_INVOKE_SPECIAL, METHOD, "java/lang/Math", "<init>", "()V");
    load(INVOKE_STATIC, INTERFACE_METHOD, "java/util/List", "of", "()Ljava/util/List;");
    load(INVOKE_STATIC, METHOD, "java/util/List", "of", "()Ljava/util/List;");
    load(INVOKE_STATIC, INTERFACE_METHOD, "java/lang/Math", "abs", "(I)I");
    load(INVOKE_VIRTUAL, METHOD, "[I", "clone", "()Ljava/lang/Object;");
    load(INVOKE_VIRTUAL, METHOD, "java/lang/Object", "clone", "()Ljava/lang/Object;");
    load(INVOKE_VIRTUAL, METHOD, "java/lang/invoke/MethodHandle", "invoke", "(J)I");
    load(INVOKE_VIRTUAL, METHOD, "java/lang/invoke/MethodHandle", "invoke", "(LMissing;)I");
    load(INVOKE_VIRTUAL, METHOD, "java/lang/invoke/VarHandle", "get", "(J)I");
  }
}
