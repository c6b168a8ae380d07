// Four tellers move money between random accounts. A transfer locks both accounts, the lower number first.
// kind: shares

import java.util.Random;

public class Bank {
  static final int TELLERS = 4;
  static final int ACCOUNTS = 1000;
  static final int TRANSFERS_PER_TELLER = 14_000_000;

  static class Account {
    final int number;
    long balance = 1_000_000;
    int transfers;

    Account(int number) {
      this.number = number;
    }

    void add(long amount) {
      balance += amount;
      transfers++;
    }
  }

  static void transfer(Account from, Account to, long amount) {
    Account first = from.number < to.number ? from : to;
    Account second = first == from ? to : from;
    synchronized (first) {
      synchronized (second) {
        from.add(-amount);
        to.add(amount);
      }
    }
  }

  public static void main(String[] args) throws InterruptedException {
    Account[] accounts = new Account[ACCOUNTS];
    for (int i = 0; i < ACCOUNTS; i++) {
      accounts[i] = new Account(i);
    }

    Thread[] tellers = new Thread[TELLERS];
    for (int t = 0; t < TELLERS; t++) {
      Random random = new Random(t);
      tellers[t] = new Thread(() -> {
        for (int i = 0; i < TRANSFERS_PER_TELLER; i++) {
          transfer(accounts[random.nextInt(ACCOUNTS)], accounts[random.nextInt(ACCOUNTS)], random.nextInt(100));
        }
      });
      tellers[t].start();
    }
    for (Thread teller : tellers) {
      teller.join();
    }

    long total = 0;
    long checksum = 0;
    for (Account account : accounts) {
      total += account.balance;
      checksum = 31 * checksum + account.balance + account.transfers;
    }
    System.out.println("total " + total + ", checksum " + checksum);
  }
}
