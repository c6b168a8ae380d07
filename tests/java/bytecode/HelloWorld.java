// The smallest program: the library boots, prints and shuts down.
public class HelloWorld {
  public static void main(String[] args) {
    System.out.println("Hello, world");
  }
}
