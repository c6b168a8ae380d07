// Builds a linked list of COUNT nodes, and sends it to a thread that walks it. In a cluster that one is on node 1.

import ferry.Channel;
import ferry.Cluster;

public class LongList {
  record Node(Node next, int value) {}

  public static void main(String[] args) throws InterruptedException {
    Channel<Node> channel = Channel.open(1);
    Thread walker = new Thread(() -> {
      long total = 0;
      for (Node node = channel.receive(); node != null; node = node.next) {
        total = total * 31 + node.value;
      }
      System.out.println(total);
    });
    Cluster.start(walker, 1 % Cluster.size());
    Node list = new Node(null, 0);
    for (int i = Integer.parseInt(args[0]); i > 0; i--) {
      list = new Node(list, i);
    }
    channel.send(list);
    walker.join();
  }
}
