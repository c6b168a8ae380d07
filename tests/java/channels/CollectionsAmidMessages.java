// A sender that is closing its message to writes may be stopped by a collection of all nodes, which must not then wait
// for it. Nor may the collection free what is queued, gathered, in an outbox or on its way.
import ferry.Channel;
import ferry.Service;
import java.util.concurrent.atomic.AtomicBoolean;
import support.Check;

class CollectionsAmidMessages {
  static final int SENDERS = 3;
  static final int COLLECTIONS = 25;

  record Note(int sender, int[] number) {}

  public static void main(String[] args) throws InterruptedException {
    Channel<Note> out = Channel.open(2);
    Service<Note> copier =
        Service.spawn(Channel.open(64), null, (none, note) -> out.send(new Note(note.sender, note.number.clone())));
    AtomicBoolean isOver = new AtomicBoolean();
    int[] sent = new int[SENDERS];
    int[] received = new int[SENDERS];
    Thread receiver =
        Check.start(2, () -> out.forEach(note -> Check.equal("number", received[note.sender]++, note.number[0])));
    Thread[] senders = new Thread[SENDERS];
    for (int i = 0; i < SENDERS; i++) {
      int sender = i;
      senders[i] = Check.start(i, () -> {
        int count = 0;
        while (!isOver.get()) {
          copier.send(new Note(sender, new int[] {count++}));
        }
        sent[sender] = count;
      });
    }
    for (int i = 0; i < COLLECTIONS; i++) {
      copier.moveTo(Check.node(i));
      Thread.sleep(2);
      System.gc();
    }
    isOver.set(true);
    Check.join(senders);
    copier.close();
    copier.join();
    out.close();
    receiver.join();
    Check.shows("all came", true, java.util.Arrays.equals(sent, received));
  }
}
