// pass: coarsenLocks
class LockCoarsening {
  static class Counter {
    int value;

    synchronized void increment() {
      value++;
    }
  }

  static volatile int progress;

  // CHECK-LABEL: LockCoarsening.adjacentRegionsJoin(
  // BEFORE-COUNT-2: {{^ *}}MonitorEnter
  // AFTER: MonitorEnter
  // AFTER-NOT: Monitor
  // AFTER: Store
  // AFTER-NOT: Monitor
  // AFTER: Store
  // AFTER: MonitorExit
  static void adjacentRegionsJoin(Counter counter) {
    counter.increment();
    counter.increment();
  }

  // Both objects are checked for null first, so that nothing lies between the regions.
  // CHECK-LABEL: LockCoarsening.regionsOfTwoObjectsStay(
  // AFTER: MonitorExit
  // AFTER-NEXT: MonitorEnter
  static int regionsOfTwoObjectsStay(Counter first, Counter second) {
    int sum = first.value + second.value;
    first.increment();
    second.increment();
    return sum;
  }

  // CHECK-LABEL: LockCoarsening.regionsAroundAStoreStay(
  // AFTER: MonitorExit
  // AFTER-NEXT: Store{{.*}} .progress
  // AFTER-NEXT: MonitorEnter
  static void regionsAroundAStoreStay(Counter counter) {
    counter.increment();
    progress = 1;
    counter.increment();
  }
}
