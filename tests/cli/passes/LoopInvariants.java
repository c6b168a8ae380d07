// The Phi of a loop's header is the loop's first node in a listing, so what comes before it has left the loop.
// pass: optimizeLoops
class LoopInvariants {
  static class Cell {
    int value;
    volatile int shared;
  }

  // CHECK-LABEL: LoopInvariants.checkLoadAndProductMoveOut(
  // BEFORE: {{^ *}}Phi
  // BEFORE: {{^ *}}Check
  // BEFORE: Load{{.*}} .value
  // BEFORE: Multiply
  // AFTER: Check{{[0-9]+}} Not
  // AFTER: [[VALUE:Load[0-9]+]] {{.*}} .value
  // AFTER: Multiply{{[0-9]+}} [[VALUE]] 7
  // AFTER: {{^ *}}Phi
  // AFTER-NOT: {{^ *}}{{Check|Load|Multiply}}
  static int checkLoadAndProductMoveOut(Cell cell, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum ^= cell.value * 7;
    return sum;
  }

  // CHECK-LABEL: LoopInvariants.loadOfAWrittenFieldStays(
  // AFTER: {{^ *}}Phi
  // AFTER: Load{{.*}} .value
  static void loadOfAWrittenFieldStays(Cell from, Cell to, int n) {
    for (int i = 0; i < n; i++) to.value = from.value + i;
  }

  // CHECK-LABEL: LoopInvariants.loadBesideAVolatileOneStays(
  // AFTER: {{^ *}}Phi
  // AFTER: Load{{.*}} .shared
  // AFTER: Load{{.*}} .value
  static int loadBesideAVolatileOneStays(Cell cell, int n) {
    int sum = 0;
    for (int i = 0; i < n; i++) sum += cell.shared + cell.value;
    return sum;
  }
}
