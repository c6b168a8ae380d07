// pass: buildGraph
class Inlining {
  static int twice(int x) {
    return x * 2;
  }

  // CHECK-LABEL: Inlining.smallCallee(
  // AFTER-NOT: Call
  // AFTER: Multiply{{[0-9]+}} Parameter{{[0-9]+}} 2
  // AFTER-NOT: Call
  static int smallCallee(int x) {
    return twice(x);
  }

  // More than 40 bytes of bytecode.
  static int mix(int x) {
    x = (x ^ x >>> 16) * 1001;
    x = (x ^ x >>> 15) * 1003;
    x = (x ^ x >>> 14) * 1005;
    return (x ^ x >>> 13) * 1007;
  }

  // CHECK-LABEL: Inlining.largeHotCallee(
  // AFTER-NOT: Call
  // AFTER: Multiply{{.*}} 1007
  static int largeHotCallee(int x) {
    return mix(x);
  }

  static int calls;

  // CHECK-LABEL: Inlining.largeColdCalleeStaysACall(
  // AFTER: Call{{[0-9]+}} Inlining.mix
  static int largeColdCalleeStaysACall(int x) {
    return ++calls % 50 == 0 ? mix(x) : 0;
  }

  // The method is inlined into itself once.
  // CHECK-LABEL: Inlining.recursion(
  // AFTER-COUNT-2: {{^ *}}Subtract
  // AFTER-NOT: {{^ *}}Subtract
  // AFTER: Call{{[0-9]+}} Inlining.recursion
  static int recursion(int depth) {
    return depth == 0 ? 0 : recursion(depth - 1) + 1;
  }

  static class Counter {
    int value;

    synchronized void increment() {
      value++;
    }

    synchronized void incrementThroughCall() {
      increment();
    }
  }

  // CHECK-LABEL: Inlining.heldMonitorIsNotEnteredAgain(
  // AFTER: MonitorEnter
  // AFTER-NOT: {{^ *}}{{MonitorEnter|Call}}
  // AFTER: Store{{.*}} .value
  static void heldMonitorIsNotEnteredAgain(Counter counter) {
    counter.incrementThroughCall();
  }
}
