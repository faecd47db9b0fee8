package dev.sluice.wire;

import java.time.Duration;

/**
 * The driver's protocol: binary messages, each the body of an HTTP POST or of its reply.
 *
 * <pre>
 * request = version, operation, session token, lane, sequence number, payload
 * reply   = DONE, payload, session state | PENDING, percent, bytes fetched | FAILED, failure
 * </pre>
 *
 * <p>A lane carries one request at a time, with rising sequence numbers; a client that needs
 * several at once uses several lanes. The server keeps each lane's latest reply, so a request that
 * arrives twice runs once. A request that is still running after {@link #POLL_INTERVAL} is answered
 * PENDING, and the client asks again with POLL under the same number.
 */
public final class Protocol {
  /** Raise it with any change to a message, or to the order of an enum in this package. */
  public static final int VERSION = 1;

  public static final String PATH = "/sluice";
  public static final String CONTENT_TYPE = "application/x-sluice";
  public static final int MAX_REQUEST_BYTES = 32 << 20;
  public static final int MAX_LANES = 1024;
  public static final Duration POLL_INTERVAL = Duration.ofMillis(500);

  private Protocol() {}
}
