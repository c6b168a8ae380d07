// JVMS 2.11.10: a method leaves exactly the monitors that it enters. Each case runs often enough to be compiled.
// allow-jit: deoptimized refused

import static support.Opcodes.*;

import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

public class UnbalancedMonitors {
  static final int SYNCHRONIZED_METHOD = 0x20;

  static void use(BiConsumer<Object, Object> body, Object lock, Object other, TreeSet<String> endings) {
    String ending = "completed";
    try {
      body.accept(lock, other);
    } catch (RuntimeException thrown) {
      ending = thrown.getClass().getSimpleName();
    }
    endings.add(ending + (Thread.holdsLock(lock) || Thread.holdsLock(body) ? ", held" : ", free"));
  }

  /** Local 1 is a lock. Local 2 is another, and is null in one call of ten. */
  @SuppressWarnings("unchecked")
  static void run(String name, int flags, Consumer<ClassBuilder.Code> assembly) throws Exception {
    ClassBuilder builder =
        new ClassBuilder(49, PUBLIC, "UnbalancedMonitors_" + name, "java/lang/Object", "java/util/function/BiConsumer");
    assembly.accept(builder.method(PUBLIC | flags, "accept", "(Ljava/lang/Object;Ljava/lang/Object;)V"));
    var body = (BiConsumer<Object, Object>) new BytesLoader().define(builder.toBytes()).getConstructor().newInstance();
    TreeSet<String> alone = new TreeSet<>();
    TreeSet<String> inside = new TreeSet<>();
    for (int i = 0; i < 2000; i++) {
      Object lock = new Object();
      Object other = i % 10 == 0 ? null : new Object();
      use(body, lock, other, alone);
      synchronized (lock) {
        use(body, lock, other, inside);
      }
    }
    System.out.println(name + ": " + alone + "; where the caller holds it: " + inside);
  }

  static ClassBuilder.Code collect(ClassBuilder.Code code) {
    return code.op(BIPUSH, 100, NEWARRAY, 10, POP);
  }

  public static void main(String[] args) throws Exception {
    run("returns", 0, code -> code.op(ALOAD, 1, MONITORENTER, RETURN));
    run("entersTwice", 0, code -> code.op(ALOAD, 1, DUP, DUP, MONITORENTER, MONITORENTER, MONITOREXIT, RETURN));
    run("throws", 0, code -> code.op(ALOAD, 1, MONITORENTER, ACONST_NULL, ATHROW));
    run("onlyExits", 0, code -> code.op(ALOAD, 1, MONITOREXIT, RETURN));
    run("exitsAnother", 0, code -> code.op(ALOAD, 0, MONITORENTER, ALOAD, 1, MONITOREXIT, RETURN));
    run("reusesTheLocal", 0,
        code -> code.op(ALOAD, 1, MONITORENTER, ALOAD, 0, ASTORE, 1, ALOAD, 1, MONITOREXIT, RETURN));
    run("exitsAnotherFromTheStack", 0, code -> code.op(ALOAD, 1, ALOAD, 0, SWAP, MONITORENTER, MONITOREXIT, RETURN));
    run("exitsThenEnters", 0, code -> code.op(ALOAD, 1, DUP, MONITOREXIT, MONITORENTER, RETURN));
    run("handOverHand", 0, code -> {
      collect(code.op(ALOAD, 1, MONITORENTER, ALOAD, 2, MONITORENTER));
      code.op(ALOAD, 1, MONITOREXIT, ALOAD, 2, MONITOREXIT, RETURN);
    });
    run("catchesItsReturn", 0, code -> {
      code.op(ALOAD, 1, MONITORENTER).label("from").op(RETURN);
      code.label("to").op(POP, ALOAD, 1, MONITOREXIT, RETURN).handler("from", "to", "to", null);
    });
    run("inSynchronized", SYNCHRONIZED_METHOD, code -> code.op(ALOAD, 1, MONITORENTER, RETURN));
    run("leavesItsOwn", SYNCHRONIZED_METHOD, code -> code.op(ALOAD, 0, MONITOREXIT, RETURN));
    run("retakesItsOwn", SYNCHRONIZED_METHOD, code -> code.op(ALOAD, 0, MONITOREXIT, ALOAD, 0, MONITORENTER, RETURN));
  }
}
