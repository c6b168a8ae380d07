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

  // CHECK-LABEL: Guards.aGuardHoldsPastABranch(
  // AFTER: barrier: read guard
  // AFTER-NOT: barrier:
  static int aGuardHoldsPastABranch(Point point, boolean addsY) {
    return point.x + (addsY ? point.y : 1);
  }

  // CHECK-LABEL: Guards.loadsFromOneObjectComeTogether(
  // AFTER-COUNT-2: barrier: read guard
  // AFTER-NOT: barrier:
  static int loadsFromOneObjectComeTogether(Point a, Point b) {
    return a.x * b.x + a.y * b.y;
  }

  // The two may be the same object.
  // CHECK-LABEL: Guards.aLoadStaysAfterAStoreToItsField(
  // AFTER: Store{{.*}} .y
  // AFTER: {{^ *}}Load{{.*}} .y
  static int aLoadStaysAfterAStoreToItsField(Point a, Point b) {
    b.y = a.x;
    return a.y;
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
