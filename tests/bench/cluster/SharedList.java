// A worker walks a linked list of the main thread's, which brings all of it across. The list is kept to the end.
//
// Argument: the number of links.
public class SharedList {
  static final class Link {
    Link next;
    int value;

    Link(Link next, int value) {
      this.next = next;
      this.value = value;
    }
  }

  static Link first;

  static void walk() {
    long checksum = 0;
    for (Link link = first; link != null; link = link.next) {
      checksum = 31 * checksum + link.value;
    }
    System.out.println("checksum " + checksum);
  }

  public static void main(String[] args) throws InterruptedException {
    for (int i = Integer.parseInt(args[0]); i > 0; i--) {
      first = new Link(first, i);
    }
    Thread worker = new Thread(SharedList::walk);
    worker.start();
    worker.join();
  }
}
