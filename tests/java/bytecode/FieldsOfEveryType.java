// Instance, static and volatile fields of every width, across a hierarchy that leaves gaps and hides names.
public class FieldsOfEveryType {
  static class Base {
    byte b;
    long l;
    Object first;
    boolean z;
    int hidden = 1;
  }
  static class Middle extends Base {
    char c;
    Object second;
    volatile short s;
    float f;
  }
  static class Leaf extends Middle implements Cloneable {
    byte last;
    volatile double d;
    volatile Object third;
    volatile long wide;
    volatile boolean flag;
    int hidden = 2;
    Leaf copy() throws CloneNotSupportedException {
      return (Leaf) clone();
    }
  }
  static byte staticByte;
  static volatile char staticChar;
  static short staticShort;
  static boolean staticFlag;
  static volatile float staticFloat;
  static double staticDouble;
  static volatile long staticLong;
  static Object staticReference;
  static Leaf fill(int v) {
    Leaf o = new Leaf();
    o.b = (byte) v;
    o.l = (long) v << 20;
    o.z = v < 0;
    o.c = (char) v;
    o.s = (short) v;
    o.f = v;
    o.last = (byte) ~v;
    o.d = -v;
    o.wide = ~o.l;
    o.flag = !o.z;
    o.first = "first";
    o.second = new int[] {v};
    o.third = o;
    staticByte += (byte) v;
    staticChar += (char) v;
    staticShort -= (short) v;
    staticFlag ^= o.z;
    staticFloat = v;
    staticDouble += v;
    staticLong += v;
    staticReference = o;
    return o;
  }
  static void read(Digest digest, Leaf o) {
    digest.add(o.b + o.l + o.c + o.s + o.last + o.wide);
    digest.add(o.z);
    digest.add(o.flag);
    digest.add(o.f + o.d * 3);
    digest.add(((Base) o).hidden * 10 + o.hidden);
    digest.add((String) o.first);
    digest.add(((int[]) o.second)[0]);
    digest.add(o.third == staticReference);
    digest.add(staticByte + staticChar + staticShort + staticLong);
    digest.add(staticFlag);
    digest.add(staticFloat + staticDouble);
  }
  public static void main(String[] args) throws Throwable {
    Digest digest = new Digest();
    for (int v : Edges.INTS) {
      for (int i = 0; i < 150; i++) {
        read(digest, fill(v).copy());
      }
      digest.print("value " + v);
    }
  }
}
