// -Xmx counts usable bytes: three quarters of it can be live, whatever a copying plan keeps in reserve.
// options: -Xms8m -Xmx128m
// plans: semispace generational
// allow-jit: deoptimized
// stress-every: 2000
public class HeapGrowsToItsLimit {
  public static void main(String[] args) {
    byte[][] kept = new byte[96 * 128][];
    for (int i = 0; i < kept.length; i++) {
      kept[i] = new byte[8192 - 32];
      kept[i][i % 8000] = (byte) i;
    }
    System.gc();
    long total = 0;
    for (int i = 0; i < kept.length; i++) {
      total += kept[i][i % 8000];
    }
    Runtime runtime = Runtime.getRuntime();
    long used = runtime.totalMemory() - runtime.freeMemory();
    System.out.println(total + " " + (used >= 90 << 20) + " " + (runtime.totalMemory() <= runtime.maxMemory()) + " "
        + (runtime.maxMemory() >= 120 << 20 && runtime.maxMemory() <= 128 << 20));
    java.util.Arrays.fill(kept, null);
    System.gc();
    System.out.println(runtime.totalMemory() - runtime.freeMemory() < 32 << 20);
    System.out.println(new byte[64 << 20].length);
  }
}
