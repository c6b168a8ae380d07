// pass: optimizeLoops
class RangeChecks {
  // CHECK-LABEL: RangeChecks.affineIndex(
  // BEFORE: {{^ *}}Phi
  // BEFORE: Check{{[0-9]+}} Below
  // AFTER-COUNT-2: {{^ *}}Below
  // AFTER: {{^ *}}Check
  // AFTER: {{^ *}}Phi
  // AFTER-NOT: {{^ *}}Check
  // FINAL: {{^ *}}Phi
  // FINAL-NOT: Below
  static void affineIndex(int[] array, int n) {
    for (int i = 0; i < n; i++) array[2 * i + 1] = i;
  }

  // CHECK-LABEL: RangeChecks.descendingIndex(
  // BEFORE: {{^ *}}Phi
  // BEFORE: Check{{[0-9]+}} Below
  // AFTER-COUNT-2: {{^ *}}Below
  // AFTER: {{^ *}}Check
  // AFTER: {{^ *}}Phi
  // AFTER-NOT: {{^ *}}Check
  static void descendingIndex(int[] array, int n) {
    for (int i = n; i >= 0; i--) array[i] = i;
  }

  // Of the two bounds checks, that of the loaded index must stay.
  // CHECK-LABEL: RangeChecks.loadedIndexStays(
  // AFTER: {{^ *}}Phi
  // AFTER-NOT: {{^ *}}Check
  // AFTER: [[INSIDE:Below[0-9]+]] Load
  // AFTER: Check{{[0-9]+}} [[INSIDE]]
  static void loadedIndexStays(int[] counts, int[] keys, int n) {
    for (int i = 0; i < n; i++) counts[keys[i]]++;
  }
}
