// A list of half a million nodes is traced without recursion.
// allow-jit: deoptimized
// stress-every: 50000
public class DeepStructures {
  record Link(int value, Link next) {}
  public static void main(String[] args) {
    Link head = null;
    for (int i = 0; i < 500000; i++) {
      head = new Link(i, head);
    }
    System.gc();
    System.gc();
    long total = 0;
    for (Link link = head; link != null; link = link.next()) {
      total = total * 3 + link.value();
    }
    System.out.println(total);
  }
}
