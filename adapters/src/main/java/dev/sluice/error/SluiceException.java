package dev.sluice.error;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A failure that the client is told about. The message says what is wrong, where, and what to do,
 * and never holds a secret. The cause stays on the server.
 */
public class SluiceException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final ErrorCode code;
  private final String problem;
  private final transient @Nullable Position position;

  public SluiceException(ErrorCode code, String problem) {
    this(code, problem, null, null);
  }

  public SluiceException(ErrorCode code, String problem, @Nullable Throwable cause) {
    this(code, problem, null, cause);
  }

  private SluiceException(
      ErrorCode code, String problem, @Nullable Position position, @Nullable Throwable cause) {
    super(problem, cause);
    this.code = code;
    this.problem = problem;
    this.position = position;
  }

  public ErrorCode code() {
    return code;
  }

  /** What the client's getErrorCode gives. */
  public int number() {
    return code.number();
  }

  public Optional<Position> position() {
    return Optional.ofNullable(position);
  }

  /** The message without its position. */
  public String problem() {
    return problem;
  }

  /** This failure, placed in the SQL text. A failure that has a place keeps it. */
  public SluiceException at(Position place) {
    return position == null ? new SluiceException(code, problem, place, getCause()) : this;
  }

  /**
   * This failure, placed at the start of its statement. That tells which statement of a script
   * failed, and so is left out for one that begins the text.
   */
  public SluiceException inStatementAt(Position start) {
    return start.equals(new Position(1, 1)) ? this : at(start);
  }

  @Override
  public String getMessage() {
    return position == null ? problem : problem + " (" + position + ")";
  }
}
