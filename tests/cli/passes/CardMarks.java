// pass: insertBarriers
// vm: run --gc=generational
class CardMarks {
  static class Cell {
    Object next;
    int value;
  }

  // CHECK-LABEL: CardMarks.storeOfAReference(
  // BEFORE-NOT: barrier:
  // AFTER: Store{{.*}} .next {{.*}} barrier: card mark
  static void storeOfAReference(Cell cell, Object next) {
    cell.next = next;
  }

  // CHECK-LABEL: CardMarks.storesOfNullAndOfAnIntNeedNone(
  // AFTER: Store{{.*}} .next{{$}}
  // AFTER: Store{{.*}} .value{{$}}
  static void storesOfNullAndOfAnIntNeedNone(Cell cell, int value) {
    cell.next = null;
    cell.value = value;
  }

  // CHECK-LABEL: CardMarks.storeToANewObjectNeedsNone(
  // AFTER: Store{{.*}} .next{{$}}
  static Cell storeToANewObjectNeedsNone(Object next) {
    Cell cell = new Cell();
    cell.next = next;
    return cell;
  }
}
