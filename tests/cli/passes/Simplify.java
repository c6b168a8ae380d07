// pass: simplify
class Simplify {
  // CHECK-LABEL: Simplify.equalValuesMerge(
  // BEFORE-COUNT-2: Multiply{{[0-9]+}} Parameter
  // AFTER: [[PRODUCT:Multiply[0-9]+]]
  // AFTER-NEXT: [[SUM:Add[0-9]+]] [[PRODUCT]] 1
  // AFTER-NEXT: Xor{{[0-9]+}} [[SUM]] [[PRODUCT]]
  static int equalValuesMerge(int a, int b) {
    return (a * b + 1) ^ (a * b);
  }

  // CHECK-LABEL: Simplify.valuesOnSeparatePathsStay(
  // AFTER-COUNT-2: Multiply{{[0-9]+}} Parameter
  static int valuesOnSeparatePathsStay(boolean adds, int a, int b) {
    return adds ? a * b + 1 : a * b - 1;
  }

  // CHECK-LABEL: Simplify.unusedValueGoes(
  // BEFORE: Multiply
  // AFTER-NOT: Multiply
  static int unusedValueGoes(int a, int b) {
    int unused = a * b;
    return a;
  }

  // CHECK-LABEL: Simplify.repeatedBoundsCheckGoes(
  // BEFORE-COUNT-2: Check{{[0-9]+}} Below
  // AFTER: Check{{[0-9]+}} Below
  // AFTER-NOT: Check{{[0-9]+}} Below
  static void repeatedBoundsCheckGoes(int[] array, int i) {
    array[i]++;
  }

  // CHECK-LABEL: Simplify.boundsCheckOfAnotherIndexStays(
  // AFTER-COUNT-2: Check{{[0-9]+}} Below
  static int boundsCheckOfAnotherIndexStays(int[] array, int i, int j) {
    return array[i] + array[j];
  }

  // CHECK-LABEL: Simplify.branchDecidesALaterOne(
  // BEFORE-COUNT-2: {{^ *}}{{Branch|Check}}
  // AFTER: {{^ *}}Branch
  // AFTER-NOT: Check
  static int branchDecidesALaterOne(boolean flag) {
    if (flag)
      return flag ? 1 : 2;
    return 3;
  }
}
