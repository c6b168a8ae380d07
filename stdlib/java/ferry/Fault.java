package ferry;

import java.util.function.Consumer;

/**
 * A message to the handler given to {@link Service#onFault}: an address was used whose service is swapped out, or which
 * is reserved and has no channel yet. Its user notices only the delay.
 *
 * <p>When the handler returns, a swapped service is swapped in. An address that is still unbound is refused with {@link
 * NoSuchChannelException}, and faults again at its next use.
 */
public final class Fault {
  static volatile Consumer<Fault> handler;

  private final long address;
  private final Service<?> service;
  private Thread mayBind;

  private Fault(long address, Service<?> service) {
    this.address = address;
    this.service = service;
    mayBind = service == null ? Thread.currentThread() : null;
  }

  /** Returns the address that was used. */
  public long address() {
    return address;
  }

  /** Tells whether the address has no channel yet. Otherwise its service is swapped out. */
  public boolean isUnbound() {
    return service == null;
  }

  /** Returns the swapped service, or null. To swap it in on another node, {@linkplain Service#moveTo move} it there. */
  public Service<?> service() {
    return service;
  }

  /**
   * Gives the unbound address a channel, which the handler will usually {@linkplain Service#spawn spawn} a service on.
   *
   * @throws ClassCastException if the address was reserved for another class
   * @throws IllegalStateException if the address has a channel, or the caller is not this fault's handler
   */
  public <T> Channel<T> open(Class<T> type, int capacity) {
    if (mayBind != Thread.currentThread()) {
      throw new IllegalStateException("only the handler of an unbound address can open its channel, and only once");
    }
    Channel.at(address, type); // For its check of the type.
    Exchange.INSTANCE.bind(address, Channel.positive("capacity", capacity));
    mayBind = null;
    return Channel.at(address, type);
  }

  @Override
  public String toString() {
    return (isUnbound() ? "fault at unbound address " : "fault at swapped service ") + Exchange.nameOf(address);
  }

  /** A node's thread for faults calls this. */
  static void handle(long address, Service<?> service) {
    Consumer<Fault> chosen = handler;
    if (chosen == null) {
      return;
    }
    Fault fault = new Fault(address, service);
    try {
      chosen.accept(fault);
    } catch (Throwable thrown) {
      Exchange.report(thrown);
    } finally {
      fault.mayBind = null;
      Thread.interrupted();
    }
  }
}
