// Every way to store a reference keeps a young object alive when only an old object refers to it.
// options: -Xmx32m
// allow-jit: deoptimized
// stress-every: 1000

import java.lang.invoke.*;
import java.lang.reflect.*;
import java.util.Arrays;
import java.util.concurrent.atomic.*;

public class OldObjectsPointToYoung {
  static Object global;
  static Object garbage;
  Object plain;
  volatile Object shared;
  Object reflected;
  Object handled;
  static int value(Object box) {
    return ((int[]) box)[0];
  }
  static int[] box(int value) {
    return new int[] {value};
  }
  public static void main(String[] args) throws Throwable {
    OldObjectsPointToYoung old = new OldObjectsPointToYoung();
    Object[] small = new Object[8];
    Object[] large = new Object[300000];
    AtomicReference<Object> atomic = new AtomicReference<>();
    AtomicReferenceArray<Object> atomics = new AtomicReferenceArray<>(500);
    Field field = OldObjectsPointToYoung.class.getDeclaredField("reflected");
    MethodHandle setter = MethodHandles.lookup().findSetter(OldObjectsPointToYoung.class, "handled", Object.class);
    System.gc();
    System.gc();
    long total = 0;
    for (int i = 0; i < 4000; i++) {
      int far = i * 7919 % (large.length - 400);
      global = box(i);
      old.plain = box(i + 1);
      old.shared = box(i + 2);
      field.set(old, box(i + 3));
      setter.invokeExact(old, (Object) box(i + 4));
      small[0] = box(i + 5);
      Array.set(small, 1, box(i + 6));
      Arrays.fill(small, 2, 8, box(i + 7));
      Object[] source = new Object[300];
      source[0] = box(i + 8);
      source[299] = box(i + 9);
      System.arraycopy(source, 0, large, far, 300);
      source = null;
      large[large.length - 1] = box(i + 10);
      atomic.compareAndSet(atomic.get(), box(i + 11));
      atomics.getAndSet(i % 500, box(i + 12));
      Object[] copy = small.clone();
      for (int k = 0; k < 12; k++) {
        garbage = new byte[4000];
      }
      total = total * 3 + value(global) + value(old.plain) + value(old.shared) + value(old.reflected)
          + value(old.handled) + value(small[0]) + value(copy[1]) + value(small[7]);
      total += value(large[far]) + value(large[far + 299]) + value(large[large.length - 1]) + value(atomic.get())
          + value(atomics.get(i % 500));
    }
    for (Object kept : large) {
      total += kept == null ? 0 : value(kept);
    }
    System.out.println(total);
  }
}
