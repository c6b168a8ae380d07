// What the parser does to branches, loops and loads.
// pass: buildGraph
class Parsing {
  // CHECK-LABEL: Parsing.unreachedBranchIsPruned(
  // AFTER: Check
  // AFTER-NOT: {{^ *}}{{Branch|Multiply}}
  static int unreachedBranchIsPruned(int x) {
    return x < 0 ? x * x : x;
  }

  // CHECK-LABEL: Parsing.reachedBranchStays(
  // AFTER: {{^ *}}Branch
  // AFTER: Multiply
  static int reachedBranchStays(boolean squares, int x) {
    return squares ? x * x : x;
  }

  // CHECK-LABEL: Parsing.fiveIterationsAreUnrolled(
  // AFTER-NOT: Poll
  // AFTER-COUNT-5: {{^ *}}Multiply
  // AFTER-NOT: {{^ *}}{{Poll|Multiply}}
  static int fiveIterationsAreUnrolled(int x) {
    for (int i = 0; i < 5; i++) x *= x;
    return x;
  }

  // CHECK-LABEL: Parsing.sixIterationsStayALoop(
  // AFTER: Poll
  // AFTER: Multiply
  // AFTER-NOT: Multiply
  static int sixIterationsStayALoop(int x) {
    for (int i = 0; i < 6; i++) x *= x;
    return x;
  }

  static class Cell {
    int value;
  }

  // CHECK-LABEL: Parsing.secondLoadIsReused(
  // AFTER: [[VALUE:Load[0-9]+]]
  // AFTER-NEXT: Add{{[0-9]+}} [[VALUE]] [[VALUE]]
  static int secondLoadIsReused(Cell cell) {
    return cell.value + cell.value;
  }

  // CHECK-LABEL: Parsing.loadAfterAliasedStoreStays(
  // AFTER: {{^ *}}Load
  // AFTER: {{^ *}}Store
  // AFTER: {{^ *}}Load
  static int loadAfterAliasedStoreStays(Cell cell, Cell other) {
    int first = cell.value;
    other.value = 1;
    return first + cell.value;
  }
}
