// An exception that its handler drops is never built. One that any handler looks at has its message and its trace.
// stress-every: 5000
public class UnseenExceptions {
  static int cleanUps;

  static int risky(int[] values, Object text, int i) {
    return values[i % 5] + 12 / (i % 7) + ((String) text).length();
  }
  static int withCleanUp(int[] values, Object text, int i) {
    try {
      return risky(values, text, i);
    } finally {
      cleanUps++;
    }
  }
  static int attempt(int[] values, Object text, int i) {
    try {
      return i % 2 == 0 ? risky(values, text, i) : withCleanUp(values, text, i);
    } catch (ArithmeticException dropped) {
      return -1;
    } catch (IndexOutOfBoundsException seen) {
      return seen.getMessage().length() + seen.getStackTrace()[0].getLineNumber();
    } catch (RuntimeException dropped) {
      return -2;
    }
  }
  public static void main(String[] args) {
    Digest digest = new Digest();
    int[] values = {1, 2, 3, 4};
    for (int i = 0; i < 8000; i++) {
      digest.add(attempt(i % 11 == 0 ? null : values, i % 13 == 0 ? values : "text", i));
    }
    digest.print("cleaned up " + cleanUps);
  }
}
