// Fills the old heap with small objects, large arrays and interned strings, and then makes short-lived garbage, some
// of which old objects point to.
//
// Arguments: MEGABYTES
public class OldHeap {
  static final class Link {
    Link next;
    Object payload = new long[10];
  }
  static final class Megabyte {
    final Link[] links = new Link[4096];
    final Object[] large = new Object[60_000];
    final String[] names = new String[100];
  }
  static Object garbage;

  public static void main(String[] args) {
    Megabyte[] heap = new Megabyte[Integer.parseInt(args[0])];
    for (int index = 0; index < heap.length; index++) {
      int number = index;
      heap[index] = new Megabyte();
      java.util.Arrays.setAll(heap[index].links, link -> new Link());
      java.util.Arrays.setAll(heap[index].names, name -> (number + " " + name).intern());
    }
    System.gc();
    for (int i = 0; i < 200_000_000; i++) {
      garbage = new Link();
      if (i % 4096 == 0) {
        heap[i / 4096 % 100].links[7].next = new Link();
      }
    }
    System.out.println(heap.length);
  }
}
