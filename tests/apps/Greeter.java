// A program of two classes, for the launcher's tests.
public class Greeter {
  static final class Helper {
    static String greeting() {
      return "Hello,";
    }
  }
  public static void main(String[] args) {
    System.out.print(Helper.greeting());
    for (String argument : args) {
      System.out.print(' ');
      System.out.print(argument);
    }
    System.out.println();
  }
}
