// pass: insertBarriers
// vm: run --guard-stress=1
class Guards {
  static class Point {
    int x;
    int y;
  }

  // CHECK-LABEL: Guards.twoReadsShareAGuard(
  // BEFORE-NOT: barrier:
  // AFTER: barrier: read guard
  // AFTER-NEXT: Load{{.*}} .x
  // AFTER-NEXT: Load{{.*}} .y
  static int twoReadsShareAGuard(Point point) {
    return point.x + point.y;
  }

  // CHECK-LABEL: Guards.writeAfterAReadNeedsItsOwn(
  // AFTER: barrier: read guard
  // AFTER-NEXT: Load{{.*}} .x
  // AFTER: barrier: write guard
  // AFTER-NEXT: Store{{.*}} .y
  static void writeAfterAReadNeedsItsOwn(Point point) {
    point.y = point.x;
  }

  // CHECK-LABEL: Guards.newObjectNeedsNone(
  // AFTER: New
  // AFTER-NEXT: Store{{.*}} .x
  static Point newObjectNeedsNone(int x) {
    Point point = new Point();
    point.x = x;
    return point;
  }
}
