package library;

/** The library that app.Greeter needs. */
public final class Words {
  public static String greeting() {
    return "ahoy";
  }
}
