// pass: mergeAllocations
class AllocationMerging {
  record Point(int x) {}

  static Point published;

  // CHECK-LABEL: AllocationMerging.twoFreshObjects(
  // BEFORE: Phi{{[0-9]+}} New{{[0-9]+}} New
  // AFTER: [[X:Phi[0-9]+]] Load{{[0-9]+}} Load
  // AFTER-NEXT: [[COPY:New[0-9]+]]
  // AFTER-NEXT: Store{{[0-9]+}} [[COPY]] 0 [[X]] .x
  // FINAL-NOT: New
  // FINAL: Phi{{[0-9]+ (1 2|2 1)}}
  static int twoFreshObjects(boolean first) {
    Point point = first ? new Point(1) : new Point(2);
    return point.x;
  }

  // The length is folded once the copy has taken the phi's place.
  // CHECK-LABEL: AllocationMerging.twoFreshArrays(
  // BEFORE: ArrayLength{{[0-9]+}} Phi
  // AFTER: ArrayLength{{[0-9]+}} NewArray
  // FINAL-NOT: NewArray
  static int twoFreshArrays(boolean first) {
    int[] chosen = first ? new int[] {1} : new int[] {2};
    return chosen[0];
  }

  // CHECK-LABEL: AllocationMerging.mergeThatEscapesStays(
  // AFTER: Phi{{[0-9]+}} New{{[0-9]+}} New
  static void mergeThatEscapesStays(boolean first) {
    published = first ? new Point(1) : new Point(2);
  }

  // A store to a copy would not reach `one`.
  // CHECK-LABEL: AllocationMerging.objectUsedAfterTheMergeStays(
  // AFTER: Phi{{[0-9]+}} NewArray{{[0-9]+}} NewArray
  static int objectUsedAfterTheMergeStays(boolean first) {
    int[] one = {1};
    int[] chosen = first ? one : new int[] {2};
    chosen[0]++;
    return one[0];
  }
}
