// Hidden classes have no name to look up, may join a nest and carry data. Nestmates share private members.
// allow-jit: deoptimized

import java.lang.invoke.*;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.*;
import java.util.function.Supplier;

public class HiddenClassesAndNests {
  private static int secret = 41;
  static class Template implements Supplier<Object> {
    static int calls;
    @Override
    public Object get() {
      try {
        return ++secret + " " + ++calls + " " + MethodHandles.classData(MethodHandles.lookup(), "_", String.class) + " "
            + new Throwable().getStackTrace()[0].getClassName();
      } catch (IllegalAccessException e) {
        return e;
      }
    }
  }
  static Supplier<?> create(Lookup lookup) throws Throwable {
    return (Supplier<?>) lookup.findConstructor(lookup.lookupClass(), MethodType.methodType(void.class)).invoke();
  }
  public static void main(String[] args) throws Throwable {
    byte[] bytes = BytesLoader.read("HiddenClassesAndNests$Template");
    Lookup own = MethodHandles.lookup();
    for (String data : List.of("first", "second")) {
      Lookup hidden = own.defineHiddenClassWithClassData(bytes, data, true, Lookup.ClassOption.NESTMATE);
      Class<?> type = hidden.lookupClass();
      System.out.println(type.isHidden() + " " + type.getName().startsWith("HiddenClassesAndNests$Template/") + " "
          + type.getCanonicalName() + " " + type.getNestHost() + " " + create(hidden).get());
      Show.result("by name", () -> Class.forName(type.getName()));
    }
    Show.result("outside the nest", () -> create(own.defineHiddenClass(bytes, true)).get());
    System.out.println(new Template().get() + " " + Arrays.toString(Template.class.getNestMembers()));
    System.out.println(own.defineClass(new ClassBuilder(55, "Injected").toBytes()) == Class.forName("Injected"));
  }
}
