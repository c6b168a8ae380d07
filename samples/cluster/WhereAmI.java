// Three ways for a thread to get its node: the VM's choice, a node named at the start, and a policy of the program's.

import ferry.Cluster;

public class WhereAmI {
  static Thread reporter(String name) {
    return new Thread(() -> System.out.println(name + " runs on node " + Cluster.node()), name);
  }

  public static void main(String[] args) throws InterruptedException {
    System.out.println("nodes: " + Cluster.size());
    for (int i = 0; i < Cluster.size(); i++) {
      Thread thread = reporter("thread " + i);
      thread.start();
      thread.join();
    }

    Thread last = reporter("the placed thread");
    Cluster.start(last, Cluster.size() - 1);
    last.join();

    Cluster.setPlacement(thread -> thread.getName().equals("reader") ? 0 : Cluster.size() - 1);
    for (String name : new String[] {"reader", "solver"}) {
      Thread thread = reporter(name);
      thread.start();
      thread.join();
    }
  }
}
