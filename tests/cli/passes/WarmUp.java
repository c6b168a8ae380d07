import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Arrays;

// WarmUp CLASS METHOD... calls each static method until it is optimised, with arguments made from their types.
// The calls are reflective, so that the method is not inlined into this class, and gets a graph of its own.
class WarmUp {
  static final int CALLS = 3000;

  // Booleans alternate, and so do the classes that a sealed type permits. An int is a valid index of any array.
  static Object argument(Class<?> type, int call) throws ReflectiveOperationException {
    if (type == boolean.class)
      return call % 2 == 0;
    if (type.isPrimitive())
      return 20;
    if (type.isArray())
      return Array.newInstance(type.getComponentType(), 64);
    if (type == String.class)
      return new String("text");
    if (type.isSealed()) {
      Class<?>[] permitted = type.getPermittedSubclasses();
      return argument(permitted[call % permitted.length], call);
    }
    return type.getDeclaredConstructor().newInstance();
  }

  static void warmUp(Method method) throws ReflectiveOperationException {
    Class<?>[] types = method.getParameterTypes();
    Object[] arguments = new Object[types.length];
    for (int call = 0; call < CALLS; call++) {
      for (int i = 0; i < types.length; i++) arguments[i] = argument(types[i], call);
      method.invoke(null, arguments);
    }
  }

  public static void main(String[] args) throws ReflectiveOperationException {
    Method[] methods = Class.forName(args[0]).getDeclaredMethods();
    for (String name : Arrays.copyOfRange(args, 1, args.length)) {
      for (Method method : methods) {
        if (method.getName().equals(name))
          warmUp(method);
      }
    }
  }
}
