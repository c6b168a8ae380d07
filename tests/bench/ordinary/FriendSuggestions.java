// Suggests new friends by counting mutual ones. CompletableFutures read one HashMap of friendships, and each returns a
// map of suggestions for its batch of members.
// kind: scales

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

public class FriendSuggestions {
  private static final int MEMBERS = 12_000;
  private static final int INVITATIONS = 40;
  private static final int NEIGHBOURHOOD = 300;
  private static final int BATCH = 200;

  private final List<String> members = new ArrayList<>();
  private final Map<String, List<String>> friends = new HashMap<>();

  FriendSuggestions(Random random) {
    for (int i = 0; i < MEMBERS; i++) {
      String name = "member" + i;
      members.add(name);
      friends.put(name, new ArrayList<>());
    }
    for (int i = 0; i < MEMBERS; i++) {
      String host = members.get(i);
      boolean[] invited = new boolean[NEIGHBOURHOOD];
      for (int n = 0; n < INVITATIONS; n++) {
        int distance = random.nextInt(NEIGHBOURHOOD);
        if (!invited[distance]) {
          invited[distance] = true;
          String guest = members.get((i + 1 + distance) % MEMBERS);
          friends.get(host).add(guest);
          friends.get(guest).add(host);
        }
      }
    }
  }

  private List<String> suggest(String member) {
    Map<String, Integer> mutual = new HashMap<>();
    for (String friend : friends.get(member)) {
      for (String candidate : friends.get(friend)) {
        mutual.merge(candidate, 1, Integer::sum);
      }
    }
    mutual.remove(member);
    friends.get(member).forEach(mutual::remove);
    return mutual.entrySet()
        .stream()
        .filter(entry -> entry.getValue() >= 10)
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed().thenComparing(Map.Entry.comparingByKey()))
        .limit(3)
        .map(Map.Entry::getKey)
        .toList();
  }

  private Map<String, List<String>> suggestAll(List<String> batch) {
    Map<String, List<String>> result = new HashMap<>();
    for (String member : batch) {
      result.put(member, suggest(member));
    }
    return result;
  }

  public static void main(String[] args) {
    FriendSuggestions network = new FriendSuggestions(new Random(6));
    ExecutorService executor = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors());
    try {
      List<CompletableFuture<Map<String, List<String>>>> futures = new ArrayList<>();
      for (int from = 0; from < MEMBERS; from += BATCH) {
        List<String> batch = network.members.subList(from, Math.min(from + BATCH, MEMBERS));
        futures.add(CompletableFuture.supplyAsync(() -> network.suggestAll(batch), executor));
      }
      Map<String, List<String>> suggestions = new TreeMap<>();
      futures.stream().map(CompletableFuture::join).forEach(suggestions::putAll);
      System.out.println("member0 may know " + suggestions.get("member0"));
      System.out.println(suggestions.size() + " members, checksum " + suggestions.hashCode());
    } finally {
      executor.shutdown();
    }
  }
}
