package ferry;

/**
 * Thrown when a thread is interrupted before or while it waits on a channel. Nothing was sent or received, and the
 * thread's interrupt status is still set.
 */
public final class ChannelInterruptedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  ChannelInterruptedException() {
    super("the thread was interrupted");
  }
}
