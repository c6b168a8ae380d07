// Arrays.parallelSort puts the entries of a phone book in order: by name, by town and by number in turn.
// kind: shares

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;

public class PhoneBook {
  private static final int ENTRIES = 400_000;
  private static final String[] SYLLABLES = {
      "an", "ber", "cor", "da", "el", "fin", "gar", "ho", "is", "ka", "lo", "mun"};

  record Entry(String surname, String forename, String town, long number) {}

  private static String name(Random random, int syllables) {
    var name = new StringBuilder();
    for (int i = 0; i < syllables; i++) {
      name.append(SYLLABLES[random.nextInt(SYLLABLES.length)]);
    }
    name.setCharAt(0, Character.toUpperCase(name.charAt(0)));
    return name.toString();
  }

  public static void main(String[] args) {
    var random = new Random(411);
    var towns = new String[400];
    Arrays.setAll(towns, i -> name(random, 3));
    var book = new Entry[ENTRIES];
    for (int i = 0; i < book.length; i++) {
      String town = towns[random.nextInt(towns.length)];
      book[i] = new Entry(name(random, 4), name(random, 2), town, 2_000_000_000L + random.nextInt(900_000_000));
    }

    Comparator<Entry> byName = Comparator.comparing(Entry::surname).thenComparing(Entry::forename);
    Comparator<Entry> byTown = Comparator.comparing(Entry::town).thenComparing(byName);
    Comparator<Entry> byNumber = Comparator.comparingLong(Entry::number);
    for (var order : List.of(byName, byTown, byNumber)) {
      Arrays.parallelSort(book, order);
      long checksum = 0;
      for (Entry entry : book) {
        checksum = checksum * 31 + entry.number();
      }
      System.out.println("first " + book[0].forename() + " " + book[0].surname() + ", checksum " + checksum);
    }
  }
}
