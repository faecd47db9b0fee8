package dev.sluice.audit;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One line of the trail. The components' names are its stored format.
 *
 * @param time in UTC, as ISO 8601
 * @param error an error's number
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@JsonIgnoreProperties(ignoreUnknown = true)
public record AuditEvent(
    String time,
    String event,
    @Nullable String request,
    @Nullable String session,
    @Nullable String login,
    @Nullable String client,
    @Nullable String database,
    @Nullable String command,
    @Nullable String status,
    @Nullable Integer error,
    @Nullable Long milliseconds) {
  public static final String REQUEST = "request";
  static final String END = "end";
  static final String LOGIN = "login";

  /** The session is null if the login was refused. */
  public static AuditEvent login(
      Instant time,
      @Nullable String session,
      @Nullable String login,
      String client,
      @Nullable Integer error) {
    String status = error == null ? "Completed" : "Failed";
    return new AuditEvent(
        time.toString(), LOGIN, null, session, login, client, null, null, status, error, null);
  }

  public static AuditEvent request(
      Instant time,
      String id,
      String session,
      String login,
      @Nullable String database,
      String command) {
    return new AuditEvent(
        time.toString(), REQUEST, id, session, login, null, database, command, null, null, null);
  }

  public static AuditEvent end(
      Instant time, String id, String status, @Nullable Integer error, long milliseconds) {
    return new AuditEvent(
        time.toString(), END, id, null, null, null, null, null, status, error, milliseconds);
  }

  /** This request, with the outcome that another line gives. */
  AuditEvent endedBy(AuditEvent end) {
    return new AuditEvent(
        time,
        event,
        request,
        session,
        login,
        client,
        database,
        command,
        end.status,
        end.error,
        end.milliseconds);
  }
}
