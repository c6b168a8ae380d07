// Soft references outlive an ordinary collection, and all are cleared before OutOfMemoryError.
// options: -Xmx32m
// allow-jit: deoptimized

import java.lang.ref.*;
import java.util.*;

public class SoftReferencesYieldToPressure {
  public static void main(String[] args) {
    SoftReference<int[][]> first = new SoftReference<>(new int[][] {{7}});
    WeakReference<int[]> behindSoft = new WeakReference<>(first.get()[0]);
    System.gc();
    System.out.println(first.get()[0][0] + " " + (behindSoft.get() == first.get()[0]));
    List<SoftReference<byte[]>> cache = new ArrayList<>();
    for (int i = 0; i < 2000; i++) {
      cache.add(new SoftReference<>(new byte[100000]));
    }
    System.out.println("cached six times the heap");
    List<byte[]> hoard = new ArrayList<>();
    try {
      for (;;) {
        hoard.add(new byte[100000]);
      }
    } catch (OutOfMemoryError e) {
      hoard = null;
    }
    int left = 0;
    for (SoftReference<byte[]> entry : cache) {
      left += entry.get() == null ? 0 : 1;
    }
    System.out.println(left + " " + first.get() + " " + behindSoft.get());
  }
}
