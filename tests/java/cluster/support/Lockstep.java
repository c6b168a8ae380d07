// Lets threads begin each round at nearly the same moment, so that they race.
package support;

import java.util.concurrent.atomic.AtomicInteger;

public final class Lockstep {
  private final AtomicInteger arrivals = new AtomicInteger();
  private final int threads;
  public Lockstep(int threads) {
    this.threads = threads;
  }
  public void meet() {
    int opensAt = (arrivals.getAndIncrement() / threads + 1) * threads;
    while (arrivals.get() < opensAt) {
      Thread.yield();
    }
  }
}
