// Virtual, super, private, bridge, default and static interface methods each reach the body that the JVMS selects.
// allow-jit: deoptimized
public class MethodSelection {
  interface Top {
    default String name() {
      return "Top" + secret();
    }
    private String secret() {
      return "!";
    }
    static String make() {
      return "static";
    }
  }
  interface Left extends Top {
    @Override
    default String name() {
      return "Left>" + Top.super.name();
    }
  }
  interface Right extends Top {}
  interface Abstracted extends Top {
    @Override String name();
  }
  static class Diamond implements Right, Left {}
  static class Plain {
    public String name() {
      return "Plain";
    }
  }
  static class ClassWins extends Plain implements Left, Abstracted {}
  abstract static class Miranda implements Abstracted {
    String viaClass() {
      return name();
    }
  }
  static class Concrete extends Miranda {
    @Override
    public String name() {
      return "Concrete";
    }
  }
  static class OnlyTop implements Right {}
  static class Refined extends OnlyTop implements Left {}
  static class Caller extends Refined {
    @Override
    public String name() {
      return "Caller>" + super.name();
    }
  }
  static class Base {
    Object value() {
      return "base";
    }
    private String own() {
      return "Base.own";
    }
    String seen = describe();
    String describe() {
      return own();
    }
  }
  static class Derived extends Base {
    String late = "set";
    @Override
    String value() {
      return "derived";
    }
    String own() {
      return "Derived.own";
    }
    @Override
    String describe() {
      return late + super.describe();
    }
  }
  public static void main(String[] args) {
    Top[] tops = {new Diamond(), new ClassWins(), new Concrete(), new OnlyTop(), new Refined(), new Caller()};
    Digest digest = new Digest();
    for (int i = 0; i < 6000; i++) {
      digest.add(tops[i % tops.length].name());
      digest.add(((Miranda) tops[2]).viaClass());
      digest.add(((OnlyTop) tops[3 + i % 3]).name());
    }
    digest.print("hot");
    for (Top top : tops) {
      System.out.println(top.name() + " " + top.equals(top) + " " + top.getClass().getSimpleName());
    }
    Base base = new Derived();
    System.out.println(base.value() + " " + base.own() + " " + base.seen + " " + Top.make());
  }
}
