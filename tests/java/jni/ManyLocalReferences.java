// A native method may keep any number of local references, and each follows its object.
// stress-every: 100000

public class ManyLocalReferences {
  /** Takes that many references to the elements in turn, collects, and counts those that still name their element. */
  static native int countIntact(Object[] elements, int references);

  public static void main(String[] args) {
    System.loadLibrary("ManyLocalReferences");
    Object[] elements = {new Object(), new int[3], new StringBuilder()};
    for (int references : new int[] {1000, 5000, 9_000_000, 10}) {
      System.out.println(countIntact(elements, references));
    }
  }
}
