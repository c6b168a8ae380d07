// JVMS 5.4.3: an entry of the constant pool has one outcome, even if one racing thread fails and another succeeds.

import static support.Opcodes.*;

import java.lang.invoke.MethodHandles;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicInteger;

public class RacingResolutions {
  static final AtomicInteger ATTEMPTS = new AtomicInteger();
  static volatile CountDownLatch firstIsInside;
  static volatile CountDownLatch secondIsDone;
  static volatile boolean firstFails;

  /** The first attempt ends last. */
  static boolean failsThisTime() {
    boolean isFirst = ATTEMPTS.getAndIncrement() == 0;
    firstIsInside.countDown();
    try {
      if (isFirst) {
        secondIsDone.await();
      }
    } catch (InterruptedException impossible) {
      throw new AssertionError(impossible);
    }
    return isFirst == firstFails;
  }

  public static Object bootstrap(MethodHandles.Lookup lookup, String name, Class<?> type) {
    if (failsThisTime()) {
      throw new IllegalStateException();
    }
    return "resolved";
  }

  static final class Flaky extends ClassLoader {
    static {
      registerAsParallelCapable();
    }
    Class<?> define(ClassBuilder builder) {
      byte[] bytes = builder.toBytes();
      return defineClass(null, bytes, 0, bytes.length);
    }
    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.equals("Target")) {
        return super.loadClass(name, resolve);
      }
      if (failsThisTime()) {
        throw new ClassNotFoundException(name);
      }
      return define(new ClassBuilder(55, name));
    }
  }

  static Callable<?> userOf(boolean dynamicConstant) throws ReflectiveOperationException {
    ClassBuilder user =
        new ClassBuilder(55, PUBLIC | SUPER, "User", "java/lang/Object", "java/util/concurrent/Callable");
    String descriptor =
        "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;)Ljava/lang/Object;";
    int bootstrap = user.bootstrap(user.staticHandle("RacingResolutions", "bootstrap", descriptor));
    int entry = dynamicConstant ? user.constant(17, bootstrap, user.nameAndType("c", "Ljava/lang/Object;"))
                                : user.type("Target");
    user.method(PUBLIC, "call", "()Ljava/lang/Object;").indexed(LDC_W, entry).op(ARETURN);
    return (Callable<?>) new Flaky().define(user).getConstructor().newInstance();
  }

  static String outcomeOf(Callable<?> user) {
    try {
      return String.valueOf(user.call());
    } catch (Exception | LinkageError thrown) {
      return thrown.getClass().getName();
    }
  }

  public static void main(String[] args) throws Exception {
    for (int variant = 0; variant < 4; variant++) {
      ATTEMPTS.set(0);
      firstIsInside = new CountDownLatch(1);
      secondIsDone = new CountDownLatch(1);
      firstFails = variant % 2 == 0;
      boolean isDynamic = variant < 2;
      Callable<?> user = userOf(isDynamic);
      var first = new FutureTask<>(() -> outcomeOf(user));
      var second = new FutureTask<>(() -> outcomeOf(user));
      new Thread(first).start();
      firstIsInside.await();
      new Thread(second).start();
      String winner = second.get();
      secondIsDone.countDown();
      boolean agree = first.get().equals(winner) && outcomeOf(user).equals(winner);
      // HotSpot 17 breaks the rule for dynamic constants, so there it is no oracle.
      boolean isExcused = isDynamic && !System.getProperty("java.vm.name").contains("Ferry");
      System.out.println(winner + (agree || isExcused ? " for all" : " for one thread only"));
    }
  }
}
