// pass: buildGraph
class Devirtualization {
  static class Plain {
    int size;

    int size() {
      return size;
    }
  }

  // CHECK-LABEL: Devirtualization.notOverriddenNeedsNoTest(
  // AFTER-NOT: {{ClassWord|Call}}
  // AFTER: Load{{.*}} .size
  static int notOverriddenNeedsNoTest(Plain plain) {
    return plain.size();
  }

  interface Numbered {
    int number();
  }

  sealed interface OneClass extends Numbered permits A {}

  sealed interface TwoClasses extends Numbered permits A, B {}

  sealed interface FiveClasses extends Numbered permits A, B, C, D, E {}

  static final class A implements OneClass, TwoClasses, FiveClasses {
    public int number() {
      return 101;
    }
  }

  static final class B implements TwoClasses, FiveClasses {
    public int number() {
      return 102;
    }
  }

  static final class C implements FiveClasses {
    public int number() {
      return 103;
    }
  }

  static final class D implements FiveClasses {
    public int number() {
      return 104;
    }
  }

  static final class E implements FiveClasses {
    public int number() {
      return 105;
    }
  }

  // CHECK-LABEL: Devirtualization.monomorphic(
  // AFTER: [[CLASS:ClassWord[0-9]+]]
  // AFTER-NEXT: [[MATCHES:Equal[0-9]+]] [[CLASS]]
  // AFTER-NEXT: Check{{[0-9]+}} [[MATCHES]]
  // AFTER-NOT: Call
  // AFTER: Return{{[0-9]+}} 101
  static int monomorphic(OneClass receiver) {
    return receiver.number();
  }

  // CHECK-LABEL: Devirtualization.bimorphic(
  // AFTER-NOT: Call
  // AFTER: Phi{{[0-9]+ (101 102|102 101)}}
  static int bimorphic(TwoClasses receiver) {
    return receiver.number();
  }

  // CHECK-LABEL: Devirtualization.megamorphicStaysACall(
  // AFTER-NOT: Branch
  // AFTER: [[TARGET:SelectMethod[0-9]+]]
  // AFTER-NEXT: Call{{[0-9]+}} [[TARGET]]
  static int megamorphicStaysACall(FiveClasses receiver) {
    return receiver.number();
  }
}
