// JVMS 5.3.4: two loaders that pass each other a Token must mean the same class by that name, whichever loads it first.
// allow-jit: deoptimized

import static support.Opcodes.*;

import java.util.*;

public class LoaderConstraints {
  static final String TAKES_TOKEN = "(LToken;)V";

  /** Defines the classes that it is given, and asks its neighbour for the rest. */
  static class Loader extends ClassLoader {
    final Map<String, byte[]> files = new HashMap<>();
    final Loader neighbour;
    Loader(Loader neighbour, ClassBuilder... classes) {
      super(null);
      this.neighbour = neighbour;
      for (ClassBuilder builder : classes) {
        files.put(builder.name, builder.toBytes());
      }
    }
    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      byte[] bytes = files.get(name);
      return bytes == null ? neighbour.loadClass(name) : defineClass(name, bytes, 0, bytes.length);
    }
  }

  static Loader library() {
    ClassBuilder library = new ClassBuilder(61, "Library").field(PUBLIC | STATIC, "token", "[LToken;");
    library.method(PUBLIC | STATIC, "take", TAKES_TOKEN).op(RETURN);
    library.method(PUBLIC, "accept", TAKES_TOKEN).op(RETURN);
    ClassBuilder face = new ClassBuilder(61, PUBLIC | INTERFACE, "Face", "java/lang/Object");
    face.method(PUBLIC | ABSTRACT, "accept", TAKES_TOKEN);
    return new Loader(null, library, face, new ClassBuilder(61, "Token"));
  }

  static ClassBuilder user(String way) {
    String parent = way.equals("override") ? "Library" : "java/lang/Object";
    String[] interfaces = way.equals("implement") ? new String[] {"Face"} : new String[0];
    ClassBuilder user = new ClassBuilder(61, PUBLIC | SUPER, "User", parent, interfaces);
    user.method(PUBLIC, "accept", TAKES_TOKEN).op(RETURN);
    ClassBuilder.Code code = user.method(STATIC, "<clinit>", "()V");
    if (way.equals("call")) {
      code.op(ACONST_NULL).member(INVOKESTATIC, "Library", "take", TAKES_TOKEN);
    } else if (way.equals("field")) {
      code.member(GETSTATIC, "Library", "token", "[LToken;");
    }
    code.op(RETURN);
    return user;
  }

  static void attempt(String way, String order, boolean hasOwnToken) {
    Loader library = library();
    Loader application =
        hasOwnToken ? new Loader(library, user(way), new ClassBuilder(61, "Token")) : new Loader(library, user(way));
    StringBuilder steps = new StringBuilder();
    for (char step : order.toCharArray()) {
      try {
        Class.forName(step == 'U' ? "User" : "Token", true, step == 'L' ? library : application);
        steps.append(" ok");
      } catch (LinkageError | ClassNotFoundException e) {
        steps.append(" ").append(e.getClass().getSimpleName());
      }
    }
    System.out.println(way + " " + order + (hasOwnToken ? " with two tokens:" : " with one token:") + steps);
  }

  public static void main(String[] args) {
    for (String way : List.of("call", "field", "override", "implement", "none")) {
      // U links the user; A and L load the token through the application's loader and the library's.
      for (String order : List.of("ALU", "AUL", "LUA", "UAL", "ULA")) {
        attempt(way, order, true);
        attempt(way, order, false);
      }
    }
  }
}
