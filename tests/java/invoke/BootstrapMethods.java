// Each invokedynamic instruction links once and a dynamic constant resolves once; a failure is remembered.
// allow-jit: deoptimized

import static support.Opcodes.*;

import java.lang.invoke.*;
import java.util.Arrays;
import java.util.function.IntSupplier;

public class BootstrapMethods {
  static MutableCallSite latest;
  public static Object link(MethodHandles.Lookup lookup, String name, Object type, Object... extras) {
    System.out.println(
        "  linking " + lookup.lookupClass().getName() + " " + name + " " + type + " " + Arrays.toString(extras));
    if (name.equals("throws")) {
      throw new IllegalStateException();
    }
    if (type == int.class) {
      return 21;
    }
    latest = new MutableCallSite(
        name.equals("mistyped") ? MethodHandles.zero(long.class) : MethodHandles.constant(int.class, 3));
    return latest;
  }
  static IntSupplier build(String name, boolean constant) throws ReflectiveOperationException {
    ClassBuilder builder =
        new ClassBuilder(55, PUBLIC, "BootstrapMethodsUser", "java/lang/Object", "java/util/function/IntSupplier");
    int link = builder.staticHandle("BootstrapMethods", "link",
        "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/"
            + "Object;");
    int bootstrap = builder.bootstrap(link, builder.constant(3, 0, 7), builder.constant(8, builder.utf8("text")),
        builder.type("[J"), builder.constant(16, builder.utf8("(J)V")), link);
    int entry = builder.constant(constant ? 17 : 18, bootstrap, builder.nameAndType(name, constant ? "I" : "()I"));
    ClassBuilder.Code code = builder.method(PUBLIC, "getAsInt", "()I");
    for (int i = 0; i < 2; i++) {
      if (constant) {
        code.indexed(LDC_W, entry);
      } else {
        code.indexed(INVOKEDYNAMIC, entry).op(0, 0);
      }
    }
    code.op(IADD, IRETURN);
    return (IntSupplier) new BytesLoader().define(builder.toBytes()).getConstructor().newInstance();
  }
  static long repeat(IntSupplier supplier) {
    long total = 0;
    for (int i = 0; i < 8000; i++) {
      total += supplier.getAsInt();
    }
    return total;
  }
  public static void main(String[] args) throws Throwable {
    IntSupplier sites = build("sound", false);
    System.out.println(repeat(sites));
    latest.setTarget(MethodHandles.constant(int.class, 40));
    System.out.println(repeat(sites));
    System.out.println(repeat(build("constant", true)));
    for (IntSupplier failing :
        new IntSupplier[] {build("throws", false), build("mistyped", false), build("throws", true)}) {
      Show.result("first", failing::getAsInt);
      Show.result("second", failing::getAsInt);
    }
  }
}
