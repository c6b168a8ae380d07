// pass: optimizeLoops
class LoopPolls {
  // CHECK-LABEL: LoopPolls.shortLoopLosesItsPoll(
  // BEFORE: Poll{{[0-9]}}
  // AFTER: [[SHORT:Less[0-9]+]] {{.*}} 65536
  // AFTER: Check{{[0-9]+}} [[SHORT]]
  // AFTER-NOT: Poll{{[0-9]}}
  static int shortLoopLosesItsPoll(int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum ^= i;
    return sum;
  }

  // The poll moves to an outer loop, which sets the end of each strip.
  // CHECK-LABEL: LoopPolls.longLoopIsStripMined(
  // BEFORE-NOT: 4096
  // AFTER: Poll{{[0-9]}}
  // AFTER: [[STRIP_END:Add[0-9]+]] Phi{{[0-9]+}} 4096
  // AFTER: [[END:Math[0-9]+]] 70000 [[STRIP_END]]
  // AFTER-NOT: Poll{{[0-9]}}
  // AFTER: Less{{[0-9]+}} Phi{{[0-9]+}} [[END]]
  // AFTER-NOT: Poll{{[0-9]}}
  static int longLoopIsStripMined() {
    int sum = 0;
    for (int i = 0; i < 70_000; i++) sum ^= i;
    return sum;
  }

  // CHECK-LABEL: LoopPolls.uncountedLoopKeepsItsPoll(
  // AFTER: Poll{{[0-9]}}
  static int uncountedLoopKeepsItsPoll(int x) {
    int steps = 0;
    for (; x != 0; x >>>= 1) steps++;
    return steps;
  }
}
