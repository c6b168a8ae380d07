package ferry;

/**
 * Thrown by a send to a channel that is closed, and by a receive from one that is closed and empty. An address whose
 * channel has been closed is stale, and acts in the same way for ever: no address is used twice.
 */
public class ChannelClosedException extends IllegalStateException {
  private static final long serialVersionUID = 1;

  ChannelClosedException(String message) {
    super(message);
  }
}
