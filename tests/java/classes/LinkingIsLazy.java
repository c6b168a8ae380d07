// When a class is verified, and which other classes that loads.
// allow-jit: deoptimized

import static support.Opcodes.*;

import java.lang.invoke.*;
import java.util.*;

public class LinkingIsLazy {
  interface Face {}
  static class Base {}
  static class Derived extends Base {}
  static class Implementor implements Face {}
  static class OnlyNamed {}
  static class Problem extends RuntimeException {
    private static final long serialVersionUID = 1;
  }
  public static class User {
    static Base widen(Derived derived) {
      return derived;
    }
    static Face face(Implementor implementor) {
      return implementor;
    }
    static Object pass(OnlyNamed named) {
      try {
        return named == null ? new OnlyNamed() : named;
      } catch (Problem e) {
        return null;
      }
    }
  }

  static class Recorder extends ClassLoader {
    final List<String> defined = new ArrayList<>();
    Recorder() {
      super(null);
    }
    @Override
    protected Class<?> findClass(String name) {
      defined.add(name.substring(name.indexOf('$') + 1));
      byte[] bytes = BytesLoader.read(name);
      return defineClass(name, bytes, 0, bytes.length);
    }
  }

  static ClassBuilder unsound(String name) {
    ClassBuilder builder = new ClassBuilder(61, name);
    builder.method(PUBLIC | STATIC, "neverCalled", "()Ljava/lang/Integer;").text("").op(ARETURN);
    return builder;
  }

  public static void main(String[] args) throws Exception {
    Recorder recorder = new Recorder();
    Class.forName("LinkingIsLazy$User", false, recorder);
    System.out.println("loading: " + recorder.defined);
    Class.forName("LinkingIsLazy$User", true, recorder);
    System.out.println("linking: " + new TreeSet<>(recorder.defined));

    BytesLoader loader =
        new BytesLoader().with(unsound("Bad")).with(new ClassBuilder(61, PUBLIC | SUPER, "Child", "Bad"));
    Class<?> bad = loader.loadClass("Bad");
    Show.result("name", bad::getName);
    Show.result("array", () -> java.lang.reflect.Array.newInstance(bad, 1).getClass());
    Show.outcome("methods", bad::getDeclaredMethods);
    Show.outcome("fields", bad::getDeclaredFields);
    Show.outcome("constructors", bad::getDeclaredConstructors);
    Show.outcome("initialised", () -> Class.forName("Bad", true, loader));
    Show.outcome("again", () -> Class.forName("Bad", true, loader));
    Show.outcome("child loaded", () -> loader.loadClass("Child"));
    Show.outcome("child initialised", () -> Class.forName("Child", true, loader));
    Show.outcome("handle",
        () -> MethodHandles.publicLookup().findStatic(bad, "neverCalled", MethodType.methodType(Integer.class)));
    Show.outcome("through a lookup", () -> MethodHandles.lookup().defineClass(unsound("Defined").toBytes()));
    Show.outcome("hidden", () -> MethodHandles.lookup().defineHiddenClass(unsound("Hidden").toBytes(), false));
  }
}
