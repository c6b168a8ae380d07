// JLS 12.6: an object that several nodes have used is finalized once, with its latest fields, and may come back to
// life. Weak references to it are cleared before that, and phantom ones only when it is gone for good.

import java.lang.ref.*;
import java.util.*;
import java.util.concurrent.ConcurrentLinkedQueue;
import support.Nodes;

public class Finalizers {
  static final Queue<String> LOG = new ConcurrentLinkedQueue<>();
  static volatile Resource handedOver;
  static volatile Resource revived;

  static final class Resource {
    final String name;
    final int[] counts = new int[3000];
    Resource partner;
    boolean comesBack;

    Resource(String name) {
      this.name = name;
    }

    @Override
    @SuppressWarnings("deprecation")
    protected void finalize() {
      LOG.add(name + " " + Arrays.stream(counts).sum() + (partner != null ? " with " + partner.name : ""));
      if (comesBack) {
        revived = this;
      }
    }
  }

  static void printLog(int expected) throws InterruptedException {
    Await.collected(() -> LOG.size() >= expected);
    System.gc();
    System.runFinalization();
    System.out.println(LOG.stream().sorted().toList());
    LOG.clear();
  }

  static void cycleOverNodes() throws InterruptedException {
    Nodes.run(1, () -> handedOver = new Resource("first"));
    Nodes.run(2, () -> {
      handedOver.partner = new Resource("second");
      handedOver.partner.partner = handedOver;
      handedOver.counts[2999] = 5;
    });
    Nodes.run(3, () -> handedOver.partner.counts[0] = 7);
    handedOver = null;
    printLog(2);
  }

  static void heldByAnotherNode() throws InterruptedException {
    Nodes.run(1, () -> handedOver = new Resource("held"));
    Nodes.run(2, () -> {
      Resource onlyOnThisStack = handedOver;
      handedOver = null;
      printLog(0);
      onlyOnThisStack.counts[1] = 1;
      Reference.reachabilityFence(onlyOnThisStack);
    });
    printLog(1);
  }

  static void resurrection() throws InterruptedException {
    ReferenceQueue<Resource> queue = new ReferenceQueue<>();
    Nodes.run(1, () -> handedOver = new Resource("phoenix"));
    Reference<Resource> weak = Nodes.call(2, () -> new WeakReference<>(handedOver));
    Reference<Resource> phantom = Nodes.call(3, () -> new PhantomReference<>(handedOver, queue));
    Nodes.run(2, () -> {
      handedOver.comesBack = true;
      handedOver.counts[1500] = 3;
      handedOver = null;
    });
    Await.collected(() -> revived != null);
    printLog(1);
    System.out.println(Nodes.call(1, () -> List.of(revived.counts[1500], weak.refersTo(null), queue.poll() == null)));
    revived = null;
    System.out.println(Await.collected(() -> phantom.refersTo(null)) && queue.remove() == phantom);
    printLog(0);
  }

  public static void main(String[] args) throws InterruptedException {
    cycleOverNodes();
    heldByAnotherNode();
    resurrection();
  }
}
