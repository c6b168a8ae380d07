// Resuming in the interpreter neither repeats nor loses a store, a call or an increment that came before the trap.
// expect-jit: deoptimized
public class EffectsHappenOnce {
  static int calls;
  static long stored;
  int field;
  static int next() {
    return ++calls;
  }
  int work(int[] array, int i, int trap) {
    field++;
    array[0] += next();
    if (trap == 1) {
      stored += 1000;
    }
    array[i++ & 1] += next() + (trap == 2 ? next() : 0);
    stored++;
    field = 7;
    int quotient = next() / (trap == 3 ? 0 : 1);
    field = 9;
    stored += i;
    switch (trap) {
      case 4:
        return -next();
      case 5:
        array[2] = next();
        break;
      default:
        break;
    }
    return quotient;
  }
  public static void main(String[] args) {
    EffectsHappenOnce target = new EffectsHappenOnce();
    int[] array = new int[2];
    for (int trap = 1; trap <= 5; trap++) {
      for (int i = 0; i < 8000; i++) {
        target.work(array, i, 0);
      }
      try {
        System.out.println(target.work(array, 1, trap));
      } catch (RuntimeException e) {
        System.out.println(e.getClass().getName());
      }
      System.out.println(calls + " " + stored + " " + target.field + " " + array[0] + " " + array[1]);
    }
  }
}
