// Every node opens channels, and then sends a few times to as many channels, spread over all other nodes.
//
// Arguments: CHANNELS_PER_NODE ROUNDS. The statistics tell what that cost.

import ferry.Channel;
import ferry.Cluster;
import java.util.function.IntConsumer;

public class AllToAll {
  static void onEachNode(IntConsumer action) throws InterruptedException {
    Thread[] threads = new Thread[Cluster.size()];
    for (int node = 0; node < threads.length; node++) {
      threads[node] = new Thread(() -> action.accept(Cluster.node()));
      Cluster.start(threads[node], node);
    }
    for (Thread thread : threads) {
      thread.join();
    }
  }

  public static void main(String[] args) throws InterruptedException {
    int perNode = Integer.parseInt(args[0]);
    int rounds = Integer.parseInt(args[1]);
    int nodes = Cluster.size();
    Channel<?>[][] channels = new Channel<?>[nodes][];
    onEachNode(node -> {
      Channel<?>[] own = new Channel<?>[perNode];
      java.util.Arrays.setAll(own, index -> Channel.open(Integer.MAX_VALUE));
      channels[node] = own;
    });
    // Each node sends the same number of messages, to the same number of channels, in a cluster of any size.
    onEachNode(node -> {
      for (int round = 0; round < rounds; round++) {
        for (int index = 0; index < perNode; index++) {
          @SuppressWarnings("unchecked")
          Channel<Integer> channel = (Channel<Integer>) channels[(node + 1 + index % (nodes - 1)) % nodes][index];
          channel.send(round);
        }
      }
    });
  }
}
