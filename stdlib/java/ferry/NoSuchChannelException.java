package ferry;

/** Thrown for an address that was made up, and for a reserved one that the fault handler did not bind. */
public final class NoSuchChannelException extends ChannelClosedException {
  private static final long serialVersionUID = 1;

  NoSuchChannelException(String message) {
    super(message);
  }
}
