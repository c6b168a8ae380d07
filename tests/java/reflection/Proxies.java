// Dynamic proxies box their arguments, forward Object's methods, call defaults and wrap undeclared exceptions.
// allow-jit: deoptimized

import java.lang.reflect.*;
import java.util.*;

public class Proxies {
  interface Service {
    long add(int a, long b);
    void fail(Throwable thrown) throws java.io.IOException;
    int nothing();
    default String greet(String name) {
      return "hello " + name + add(1, 2);
    }
  }
  // A proxy without a loader lies in a module that is in no layer.
  static boolean bootProxyLeavesPackagesSound() {
    java.lang.reflect.Proxy.newProxyInstance(null, new Class<?>[] {Runnable.class}, (proxy, method, arguments) -> null);
    return java.util.Arrays.stream(Package.getPackages()).anyMatch(each -> each.getName().equals("java.lang"));
  }
  public static void main(String[] args) {
    System.out.println(bootProxyLeavesPackagesSound());
    InvocationHandler handler = (proxy, method, arguments) -> {
      if (method.isDefault()) {
        return InvocationHandler.invokeDefault(proxy, method, arguments);
      }
      switch (method.getName()) {
        case "add":
          return (Integer) arguments[0] + (Long) arguments[1];
        case "fail":
          throw (Throwable) arguments[0];
        case "toString":
          return "a proxy";
        case "hashCode":
          return 7;
        default:
          return null;
      }
    };
    Service service = (Service) Proxy.newProxyInstance(
        Service.class.getClassLoader(), new Class<?>[] {Service.class, Runnable.class}, handler);
    long total = 0;
    for (int i = 0; i < 8000; i++) {
      total = service.add(i, total);
    }
    System.out.println(total + " " + service + " " + service.hashCode() + " " + service.greet("x") + " "
        + Proxy.isProxyClass(service.getClass()));
    Show.outcome("declared", () -> service.fail(new java.io.IOException()));
    Show.outcome("undeclared", () -> service.fail(new Exception()));
    Show.result("null for an int", service::nothing);
    List<?> list = (List<?>) Proxy.newProxyInstance(
        null, new Class<?>[] {List.class}, (proxy, method, arguments) -> method.invoke(List.of(4, 5), arguments));
    System.out.println(list.get(1) + " " + list.getClass().getModule().isNamed());
  }
}
