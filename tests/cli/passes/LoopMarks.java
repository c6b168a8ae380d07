// pass: removeLoopMarks
class LoopMarks {
  // CHECK-LABEL: LoopMarks.loopKeepsOnlyItsPoll(
  // BEFORE: LoopEntry
  // AFTER-NOT: LoopEntry
  // AFTER: Poll{{[0-9]}}
  static int loopKeepsOnlyItsPoll(int x) {
    while (x > 1) x >>>= 1;
    return x;
  }

  // The body has never run, so the parser prunes it and the back edge with it.
  // CHECK-LABEL: LoopMarks.prunedLoopKeepsNothing(
  // BEFORE: LoopEntry
  // BEFORE: Poll{{[0-9]}}
  // AFTER-NOT: {{LoopEntry|Poll}}
  static int prunedLoopKeepsNothing(int x) {
    while (x > 1000) x >>>= 1;
    return x;
  }
}
