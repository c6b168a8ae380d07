// Walks a linked list of accounts, pays interest on those in credit, and returns the total paid.
// map: ListWalk.addInterest

import java.util.Random;

public class ListWalk {
  static class Account {
    long cents;
    boolean frozen;
    Account next;
  }

  static long addInterest(Account first, int basisPoints) {
    long paid = 0;
    for (Account account = first; account != null; account = account.next) {
      if (account.frozen || account.cents <= 0) {
        continue;
      }
      long interest = account.cents * basisPoints / 10_000;
      account.cents += interest;
      paid += interest;
    }
    return paid;
  }

  public static void main(String[] args) {
    Random random = new Random(28);
    for (int n : new int[] {5000, 5317}) {
      Account first = null;
      for (int i = 0; i < n; i++) {
        Account account = new Account();
        account.cents = random.nextInt(10_000_000) - 1_000_000;
        account.frozen = random.nextInt(10) == 0;
        account.next = first;
        first = account;
      }
      long checksum = addInterest(first, 100 + random.nextInt(300));
      for (Account account = first; account != null; account = account.next) {
        checksum = 31 * checksum + account.cents;
      }
      System.out.println(checksum);
    }
  }
}
