// Annotations on each kind of declaration and on types, with defaults, repetition and inheritance.
// allow-jit: deoptimized

import java.lang.annotation.*;
import java.lang.reflect.*;
import java.util.*;

public class Annotations {
  @Retention(RetentionPolicy.RUNTIME)
  @Inherited
  @Repeatable(Tags.class)
  @interface Tag {
    String value();
  }
  @Retention(RetentionPolicy.RUNTIME)
  @Inherited
  @interface Tags {
    Tag[] value();
  }
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Checked {}
  @interface Invisible {}
  @Retention(RetentionPolicy.RUNTIME)
  @interface Everything {
    byte small() default - 1;
    char letter() default 'x';
    long wide() default 1L << 40;
    float single() default 0.5f;
    double real();
    boolean flag() default true;
    int[] numbers() default {1, 2};
    Class<?> type() default int[].class;
    ElementType kind() default ElementType.FIELD;
    Tag nested() default @Tag("inner");
  }
  @Tag("a")
  @Tag("b")
  @Invisible
  static class Parent {
    @Everything(real = -0.0, numbers = 3) List<@Checked String> field;
    @Tag("constructor")
    Parent() {}
    @Tag("method")
    @Checked
    int method(int plain, @Tag("parameter") int marked) {
      return 0;
    }
  }
  static class Child extends Parent {}
  record Pair(@Tag("component") int first) {}
  public static void main(String[] args) throws Throwable {
    Field field = Parent.class.getDeclaredField("field");
    Method method = Parent.class.getDeclaredMethod("method", int.class, int.class);
    Everything all = field.getAnnotation(Everything.class);
    System.out.println(List.of(all.small(), all.letter(), all.wide(), all.single(), all.real(), all.flag(),
        Arrays.toString(all.numbers()), all.type(), all.kind(), all.nested()));
    System.out.println(Arrays.toString(Child.class.getAnnotationsByType(Tag.class))
        + Child.class.getDeclaredAnnotations().length + Parent.class.getAnnotations().length);
    System.out.println(Arrays.toString(method.getAnnotations()) + Arrays.deepToString(method.getParameterAnnotations())
        + method.getAnnotatedReturnType() + field.getAnnotatedType());
    System.out.println(Parent.class.getDeclaredConstructor().getAnnotation(Tag.class).hashCode() + " "
        + Pair.class.getRecordComponents()[0].getAnnotation(Tag.class) + " "
        + Runnable.class.getAnnotation(FunctionalInterface.class));
  }
}
