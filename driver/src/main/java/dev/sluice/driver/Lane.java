package dev.sluice.driver;

import dev.sluice.wire.Operation;
import dev.sluice.wire.Protocol;
import dev.sluice.wire.WireOutput;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnknownHostException;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Carries one numbered request at a time, and resends it until its reply arrives. */
final class Lane {
  private static final int MAX_RESENDS = 12;
  private static final long LONGEST_PAUSE_MILLIS = 500;

  private final int number;
  private final HttpLink link;
  private long sequence;
  private WireOutput message = new WireOutput();
  private @Nullable IOException sendFailure;
  private volatile boolean closed;

  Lane(int number, ServerAddress address) {
    this.number = number;
    this.link = new HttpLink(address);
  }

  /** Sends a request without waiting. If that fails, {@link #receive} tries again. */
  void send(Operation operation, String token, WireOutput payload, int timeoutMillis) {
    if (operation != Operation.POLL) {
      sequence++;
    }
    message = new WireOutput().writeByte(Protocol.VERSION).writeEnum(operation).writeString(token);
    message.writeInt(number).writeLong(sequence).append(payload);
    transmit(timeoutMillis);
  }

  /** Whether the last send found nobody to connect to, or nobody to trust. */
  boolean isRefused() {
    return sendFailure instanceof ConnectException
        || sendFailure instanceof UnknownHostException
        || sendFailure instanceof SSLException;
  }

  /** Waits for the reply. The time covers all attempts. */
  byte[] receive(int timeoutMillis, boolean mayResend) throws IOException {
    long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    for (int resends = 0; ; resends++) {
      try {
        if (sendFailure != null) {
          throw sendFailure;
        }
        // Half the time, so that a link gone silent leaves time to try a new one.
        return link.receive(
            resends == 0
                ? Math.max(timeoutMillis / 2, Math.min(timeoutMillis, 1000))
                : Math.max(1, millisUntil(deadline)));
      } catch (IOException e) {
        link.disconnect();
        if (closed || !mayResend || resends == MAX_RESENDS || millisUntil(deadline) <= 0) {
          throw e;
        }
        pause(resends);
        transmit(Math.max(1, millisUntil(deadline)));
      }
    }
  }

  /** Forgets the request under way. The lane stays usable. */
  void abandon() {
    link.disconnect();
  }

  void close() {
    closed = true;
    link.disconnect();
  }

  private void transmit(int timeoutMillis) {
    try {
      sendFailure = null;
      link.send(message, timeoutMillis);
    } catch (IOException e) {
      sendFailure = e;
      link.disconnect();
    }
    if (closed) {
      link.disconnect();
    }
  }

  /** The first resend is immediate: most often the server has only closed an idle socket. */
  private static void pause(int resends) {
    try {
      Thread.sleep(Math.min((2L << resends) - 2, LONGEST_PAUSE_MILLIS));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static int millisUntil(long deadline) {
    return (int) TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime());
  }
}
