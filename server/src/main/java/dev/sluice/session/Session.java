package dev.sluice.session;

import dev.sluice.error.SluiceException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One client connection's state. Thread-safe; several executions may be open at once. Every method
 * here and on what it returns fails with a {@code SluiceException} whose message is fit to show.
 */
public interface Session extends AutoCloseable {
  /** Parses the request. Nothing runs before {@link Execution#next}. */
  Execution execute(Request request);

  /**
   * Runs requests with the same SQL and number of parameters as one statement, which adds a row for
   * each or fails whole.
   *
   * @return empty unless the SQL is an INSERT of one row of parameters and literals
   */
  Optional<Execution> executeAsOneInsert(List<Request> requests);

  /** Works out a script's parameters and first result without running it. */
  Description describe(String sql);

  State state();

  /** The identifier that system views show, such as {@code SID7}. */
  String id();

  /**
   * The rows of {@code sys.dm_pdw_exec_requests} that the user may see, newest first. Unlike a
   * query on the view, this waits for no turn and adds no request, so it can be asked often.
   */
  Stream<Map<String, @Nullable Object>> requests();

  /**
   * Why the session is over, if it is: its login no longer holds, or KILL ended it. Quick. Whoever
   * serves the session asks before each request, and closes it if there is a reason.
   */
  Optional<SluiceException> lapse();

  void setDatabase(String name);

  void setSchema(String name);

  /** Turning it on commits an open transaction. */
  void setAutoCommit(boolean autoCommit);

  /** While on, statements that change anything are refused. */
  void setReadOnly(boolean readOnly);

  void commit();

  void rollback();

  /** Cancels and closes the executions, and rolls back. */
  @Override
  void close();

  /** What a statement such as USE can change, and so what replies carry back to the driver. */
  record State(String user, String database, String schema, boolean autoCommit, boolean readOnly) {}
}
