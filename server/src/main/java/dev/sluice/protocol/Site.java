package dev.sluice.protocol;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Something besides the SQL protocols that the gateway's port serves, under a path of its own. */
public interface Site extends AutoCloseable {
  /**
   * One HTTP request.
   *
   * @param path what follows the site's own path
   * @param client see {@link Transport#clientOf}
   * @param workers for all that touches a session
   */
  @SuppressWarnings("ArrayRecordComponent") // Read once, and never compared.
  record Call(
      String method,
      String path,
      Function<String, @Nullable String> header,
      byte[] body,
      String client,
      Executor workers) {}

  /** Must not wait. */
  CompletableFuture<HttpReply> serve(Call call);

  /** Called once a minute. */
  default void reapIdle() {}

  @Override
  default void close() {}
}
