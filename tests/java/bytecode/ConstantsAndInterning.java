// ldc of every kind. Equal literals are one object, also across classes and collections; modified UTF-8 is decoded.
public class ConstantsAndInterning {
  static class Other {
    static final long WIDE = 1L << 50;
    static final String TEXT = "shared";
    static String text() {
      return "shared";
    }
  }
  static Object[] constants() {
    return new Object[] {-1, 5, -128, 128, -32768, 32768, 0L, 1L, 2L, 0f, 1f, 2f, -0f, 0d, 1d, -0d, Float.NaN,
        Double.MIN_VALUE, int[].class, Other.class, void.class};
  }
  static String literal() {
    return "shared";
  }
  public static void main(String[] args) throws Throwable {
    String first = literal();
    int same = 0;
    for (int i = 0; i < 6000; i++) {
      if (i % 2500 == 0) {
        System.gc();
      }
      same += first == Other.text() && literal() == first && Other.class == constants()[19] ? 1 : 0;
    }
    System.out.println(same + " " + java.util.Arrays.toString(constants()));
    String built = new StringBuilder("sha").append("red").toString();
    System.out.println((built == first) + " " + (built.intern() == first));
    String unique = new StringBuilder("never a").append(" literal").toString();
    System.out.println(unique.intern() == unique);
    for (char c : "\0\u007f\u0080\u00ff\u0100\u07ff\u0800\ud83d\ude00\ud800\uffff".toCharArray()) {
      System.out.println((int) c);
    }
    System.out.println(Other.class.getDeclaredField("WIDE").get(null) + " "
        + (Other.class.getDeclaredField("TEXT").get(null) == first));
  }
}
