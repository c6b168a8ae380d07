// Compound assignments used as values make javac emit every form of dup and pop, with references among the operands.
public class StackShuffles {
  static long staticLong;
  static int staticInt;
  int intField;
  long longField;
  double doubleField;
  Object reference;
  static long produce() {
    return ++staticLong;
  }
  long shuffle(int[] ints, long[] longs, double[] doubles, Object[] objects, byte[] bytes, int i) {
    long total = intField++;
    total += longField += 3;
    total += ints[i & 3]++ + --ints[i & 1];
    total += longs[i & 3]++ + (longs[i & 1] <<= 1);
    total += (long) (doubles[i & 3] += 0.5) + (long) doubleField--;
    total += bytes[i & 3] += 77;
    total += staticLong++ + staticInt--;
    objects[i & 1] = objects[2] = reference = new int[i & 7];
    produce();
    long a;
    long b;
    a = b = total;
    return a + b + ((int[]) objects[i & 1]).length + i++ + i++ * --i;
  }
  public static void main(String[] args) {
    StackShuffles target = new StackShuffles();
    int[] ints = new int[4];
    long[] longs = {1, 2, 3, 4};
    double[] doubles = new double[4];
    Object[] objects = new Object[3];
    byte[] bytes = new byte[4];
    Digest digest = new Digest();
    for (int i = 0; i < 6000; i++) {
      digest.add(target.shuffle(ints, longs, doubles, objects, bytes, i));
    }
    digest.print("shuffled");
  }
}
