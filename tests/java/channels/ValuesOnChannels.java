// A message is a reference: it keeps its identity, and shows all that was written before the send.
import ferry.Channel;
import java.util.ArrayList;
import java.util.List;
import support.Check;

class ValuesOnChannels {
  record Question(int[] numbers, Channel<Long> replyTo) {}

  static final String SENTINEL = new String("end");
  static int plainStatic;

  public static void main(String[] args) throws InterruptedException {
    Channel<Object> there = Channel.open(1);
    Channel<Object> back = Channel.open(1);
    Thread echo = Check.start(1, () -> there.forEach(back::send));
    for (Object value : List.of(SENTINEL, new Object(), new int[5000], Thread.State.NEW, String.class, there)) {
      there.send(value);
      Check.shows("the same " + value.getClass().getSimpleName(), true, back.receive() == value);
    }
    for (Object box : List.of(true, (byte) -1, '\uffff', (short) -2, Integer.MIN_VALUE, -1L, -0f, Double.NaN)) {
      there.send(box);
      Check.shows("an equal " + box.getClass().getSimpleName(), true, box.equals(back.receive()));
    }
    there.close();
    echo.join();

    // Both sides have old copies of the list and of the static by the second round.
    Channel<List<Integer>> ping = Channel.open(4);
    Channel<List<Integer>> pong = Channel.open(4);
    Thread partner = Check.start(1, () -> {
      for (List<Integer> list : ping) {
        Check.equal("static", list.size(), plainStatic);
        list.add(list.get(list.size() - 1) + 1);
        pong.send(list);
      }
    });
    List<Integer> list = new ArrayList<>();
    for (int round = 0; round < 100; round++) {
      list.add(2 * round);
      plainStatic = list.size();
      ping.send(list);
      Check.equal("last", 2 * round + 1, pong.receive().get(2 * round + 1));
    }
    ping.close();
    partner.join();
    Check.shows("length", 200, list.size());

    // Collections must keep what is in a queue or on its way, and the reply channels that only a message refers to.
    Channel<Question> questions = Channel.open(8);
    Check.start(2, () -> {
      for (Question question : questions) {
        long sum = 0;
        for (int number : question.numbers) {
          sum += number;
        }
        question.replyTo.send(sum);
      }
    });
    long total = 0;
    for (int i = 0; i < 200; i++) {
      Channel<Long> reply = Channel.open(1);
      questions.send(new Question(new int[] {i, i, i}, reply));
      if (i % 50 == 0) {
        System.gc();
      }
      total += reply.receive();
    }
    questions.close();
    Check.shows("total", 3L * 199 * 200 / 2, total);
  }
}
