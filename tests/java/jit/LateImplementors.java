// Ways to break "only one body": a second implementor, an inherited one, a more specific default, a lambda, a proxy.
// expect-jit: deoptimized

import java.lang.reflect.Proxy;

public class LateImplementors {
  interface Source {
    int value();
    default int bonus() {
      return 10;
    }
  }
  static class First implements Source {
    @Override
    public int value() {
      return 1;
    }
  }
  static class Unrelated {
    public int value() {
      return 2;
    }
  }
  static class Inherits extends Unrelated implements Source {}
  interface Generous extends Source {
    @Override
    default int bonus() {
      return 20;
    }
  }
  static class Refines extends First implements Generous {}
  static class Silent extends First {}
  static class Grandchild extends Silent {
    @Override
    public int value() {
      return 3;
    }
  }
  static int viaInterface(Source source) {
    return source.value() + source.bonus();
  }
  static int viaClass(First first) {
    return first.value() + first.bonus() + (first.getClass() == First.class ? 100 : 200);
  }
  static void exercise(String label, Source source) {
    long total = 0;
    for (int i = 0; i < 8000; i++) {
      total += viaInterface(source);
      if (source instanceof First first) {
        total += viaClass(first);
      }
    }
    System.out.println(label + " " + total);
  }
  public static void main(String[] args) throws Throwable {
    for (String name : new String[] {"First", "Silent", "Refines", "Inherits", "Grandchild"}) {
      exercise(name, (Source) Class.forName("LateImplementors$" + name).getDeclaredConstructor().newInstance());
    }
    exercise("lambda", () -> 4);
    exercise("proxy",
        (Source) Proxy.newProxyInstance(
            Source.class.getClassLoader(), new Class<?>[] {Source.class}, (proxy, method, arguments) -> 5));
  }
}
