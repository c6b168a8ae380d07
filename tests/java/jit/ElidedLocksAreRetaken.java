// Locks on private objects, and locks that a caller already holds, cost nothing until a trap needs them to be real.
// expect-jit: deoptimized
public class ElidedLocksAreRetaken {
  static final class Account {
    int balance;

    synchronized int outer(int amount, boolean looks) {
      return inner(amount, looks) + (looks && Thread.holdsLock(this) ? 1000 : 0);
    }
    synchronized int inner(int amount, boolean looks) {
      if (looks) {
        seen = this;
        notifyAll();
      }
      return balance += 100 / amount;
    }
  }
  static Account seen;

  static int onPrivate(int amount, boolean looks) {
    Account account = new Account();
    synchronized (account) {
      account.outer(amount, looks);
    }
    return account.outer(amount, false);
  }
  static int onShared(Account account, int amount, boolean looks) {
    return account.outer(amount, looks);
  }
  static void warmUp(Account shared) {
    for (int i = 0; i < 4000; i++) {
      onPrivate(i + 1, false);
      onShared(shared, i + 1, false);
    }
  }
  public static void main(String[] args) {
    Account shared = new Account();
    warmUp(shared);
    System.out.println(onPrivate(5, true) + " " + Thread.holdsLock(seen) + " " + seen.balance);
    System.out.println(onShared(shared, 5, true) + " " + Thread.holdsLock(shared));
    for (int round = 0; round < 12; round++) {
      Show.result("private", () -> onPrivate(0, false));
      Show.result("shared", () -> onShared(shared, 0, false));
      System.out.println(Thread.holdsLock(shared));
      warmUp(shared);
    }
  }
}
