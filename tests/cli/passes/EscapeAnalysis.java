// pass: eliminateAllocations
class EscapeAnalysis {
  static class Cell {
    int value;
    Cell next;
  }

  static Cell published;

  // CHECK-LABEL: EscapeAnalysis.localObjectGoes(
  // BEFORE: New
  // AFTER-NOT: {{New|Store|Load}}
  // AFTER: Return{{[0-9]+}} Parameter
  static int localObjectGoes(int x) {
    Cell cell = new Cell();
    cell.value = x;
    return cell.value;
  }

  // CHECK-LABEL: EscapeAnalysis.publishedObjectStays(
  // AFTER: {{^ *}}New
  // FINAL: New
  static void publishedObjectStays() {
    published = new Cell();
  }

  // CHECK-LABEL: EscapeAnalysis.lockingGoesWithTheObject(
  // BEFORE: MonitorEnter
  // AFTER-NOT: {{New|Monitor}}
  static int lockingGoesWithTheObject(int x) {
    synchronized (new Cell()) {
      return x;
    }
  }

  // The outer object goes in the first round, and the one that it held in the second.
  // CHECK-LABEL: EscapeAnalysis.nestedObjectsGo(
  // BEFORE-COUNT-2: {{^ *}}New
  // AFTER: {{^ *}}New
  // AFTER-NOT: {{^ *}}New
  // FINAL-NOT: New
  static int nestedObjectsGo(int x) {
    Cell outer = new Cell();
    outer.next = new Cell();
    outer.next.value = x;
    return outer.next.value;
  }

  static volatile int progress;

  // The volatile store hides the field's value from the parser. The length is folded between two rounds.
  // CHECK-LABEL: EscapeAnalysis.arrayGoesOnceItsLengthIsKnown(
  // AFTER: NewArray{{[0-9]+}} Add
  // FINAL-NOT: New
  static int arrayGoesOnceItsLengthIsKnown(int x) {
    Cell cell = new Cell();
    cell.value = 1;
    progress = 1;
    int[] pair = new int[cell.value + 1];
    pair[0] = x;
    return pair[0];
  }

  // CHECK-LABEL: EscapeAnalysis.smallArrayGoes(
  // BEFORE: NewArray
  // AFTER-NOT: NewArray
  static int smallArrayGoes(int x) {
    int[] pair = {x, 1};
    return pair[0] + pair[1];
  }

  // CHECK-LABEL: EscapeAnalysis.arrayWithUnknownIndexStays(
  // AFTER: NewArray
  // FINAL: NewArray
  static int arrayWithUnknownIndexStays(int x) {
    int[] pair = {x, 1};
    return pair[x & 1];
  }

  // CHECK-LABEL: EscapeAnalysis.boxGoes(
  // BEFORE: Box
  // AFTER-NOT: Box
  static int boxGoes(int x) {
    Integer box = x;
    return box;
  }

  // The copy that mergeAllocations makes has no state to deoptimise in, so it must go in the same round. That takes the
  // simplification between the two passes, which folds the copy's length.
  // CHECK-LABEL: EscapeAnalysis.copyOfMergedArraysGoesAtOnce(
  // BEFORE: NewArray
  // BEFORE-NOT: ArrayLength
  // AFTER-NOT: NewArray
  static int copyOfMergedArraysGoesAtOnce(boolean first) {
    int[] chosen = first ? new int[] {1} : new int[] {2};
    return chosen[0];
  }
}
