// Hello world with what is linked through method handles: a lambda, string concatenation and a record's methods.

import java.util.List;

public class ModernHello {
  record Greeting(String word, int times) {}

  public static void main(String[] args) {
    List.of(new Greeting("hello", args.length + 1)).forEach(one -> System.out.println(one + " " + one.hashCode()));
  }
}
