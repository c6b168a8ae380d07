// pass: expandBoxes
class Boxes {
  static Integer published;

  // CHECK-LABEL: Boxes.takesFromTheCacheOrAllocates(
  // BEFORE: Box{{[0-9]+}} Parameter
  // AFTER-NOT: Box{{[0-9]}}
  // AFTER: Branch{{[0-9]+}} Below
  // AFTER-DAG: [[CACHED:Load[0-9]+]] <[Ljava.lang.Integer;>
  // AFTER-DAG: [[FRESH:New[0-9]+]] java.lang.Integer
  // AFTER: Phi{{[0-9]+}} [[CACHED]] [[FRESH]]
  static Integer takesFromTheCacheOrAllocates(int x) {
    return x;
  }

  // CHECK-LABEL: Boxes.unboxingNeedsNoLoad(
  // BEFORE: Return{{[0-9]+}} Load
  // AFTER: Return{{[0-9]+}} Parameter
  static int unboxingNeedsNoLoad(int x) {
    Integer box = x;
    published = box;
    return box;
  }

  // CHECK-LABEL: Boxes.unknownBoxIsStillLoaded(
  // AFTER: Return{{[0-9]+}} Load
  static int unknownBoxIsStillLoaded() {
    return published;
  }
}
