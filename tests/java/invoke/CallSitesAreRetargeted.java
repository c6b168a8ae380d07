// Compiled code that inlined the target of a call site or a switch point follows a change at once.
// allow-jit: deoptimized

import java.lang.invoke.*;

public class CallSitesAreRetargeted {
  static MethodHandle constant(int value) {
    return MethodHandles.constant(int.class, value);
  }
  static final MutableCallSite MUTABLE = new MutableCallSite(constant(1));
  static final VolatileCallSite VOLATILE = new VolatileCallSite(constant(10));
  static final SwitchPoint POINT = new SwitchPoint();
  static final MethodHandle VIA_MUTABLE = MUTABLE.dynamicInvoker();
  static final MethodHandle VIA_VOLATILE = VOLATILE.dynamicInvoker();
  static final MethodHandle VIA_POINT = POINT.guardWithTest(constant(100), constant(200));
  static int read() throws Throwable {
    return (int) VIA_MUTABLE.invokeExact() + (int) VIA_VOLATILE.invokeExact() + (int) VIA_POINT.invokeExact();
  }
  public static void main(String[] args) throws Throwable {
    MethodHandle[] targets = {constant(2), constant(3), constant(4), constant(5)};
    long total = 0;
    for (int i = 0; i < 60000; i++) {
      if (i % 15000 == 14999) {
        MUTABLE.setTarget(targets[i / 15000]);
        System.out.println(total + " " + read());
      }
      if (i == 35000) {
        VOLATILE.setTarget(constant(20));
      }
      if (i == 50000) {
        SwitchPoint.invalidateAll(new SwitchPoint[] {POINT});
      }
      total += read();
    }
    System.out.println(total + " " + POINT.hasBeenInvalidated());
  }
}
