// pass: optimizeLoops
// vm: run --guard-stress=1
class GuardHoisting {
  // The guard in the loop takes the group as the condition that makes it needless.
  // CHECK-LABEL: GuardHoisting.knownArray(
  // BEFORE-NOT: barrier:
  // AFTER: [[GROUP:GuardGroup[0-9]+]]
  // AFTER: {{^ *}}Phi
  // AFTER: Guard{{[0-9]+ .*}} [[GROUP]] {{.*}} barrier: write guard
  static void knownArray(int[] array, int n) {
    for (int i = 0; i < n; i++) array[i] = i;
  }

  // The array is tested, but not opened, since the loop may touch little of it.
  // CHECK-LABEL: GuardHoisting.computedIndex(
  // AFTER-NOT: GuardGroup
  // AFTER: [[OPEN:IsOpen[0-9]+]]
  // AFTER: Guard{{[0-9]+ .*}} [[OPEN]] {{.*}} barrier: write guard
  static void computedIndex(int[] array, int n) {
    for (int i = 0; i < n; i++) array[i * i & 63] = i;
  }

  static final int[][] ROWS = new int[64][1];

  // CHECK-LABEL: GuardHoisting.arraysLoadedInTheLoopStayGuarded(
  // AFTER-NOT: GuardGroup
  // FINAL: barrier: write guard
  static void arraysLoadedInTheLoopStayGuarded(int n) {
    for (int i = 0; i < n; i++) ROWS[i][0] = i;
  }
}
