package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;

import dev.sluice.audit.AuditEvent;
import dev.sluice.type.DataType;
import java.time.Instant;
import java.util.Objects;
import java.util.stream.Stream;

/** {@code sys.audit_trail}, which only a sysadmin finds rows in. */
final class AuditView {
  private AuditView() {}

  static SystemView declare() {
    return sys(
            "audit_trail",
            state ->
                state.sight().isSysadmin()
                    ? state.audit().get().stream()
                    : Stream.<AuditEvent>empty())
        .column("event_time", DataType.DATETIME, event -> Instant.parse(event.time()))
        .column("event", text(32), AuditEvent::event)
        .nullable("request_id", text(32), AuditEvent::request)
        .nullable("session_id", NAME, AuditEvent::session)
        .nullable("login_name", NAME, AuditEvent::login)
        .nullable("client_address", NAME, AuditEvent::client)
        .nullable("database_name", NAME, AuditEvent::database)
        .nullable("command", text(RequestRecord.COMMAND_LENGTH), AuditEvent::command)
        .column(
            "status", text(32), event -> Objects.requireNonNullElse(event.status(), "Unfinished"))
        .nullable("error_number", DataType.INT, AuditEvent::error)
        .nullable("total_elapsed_time", DataType.BIGINT, AuditEvent::milliseconds);
  }
}
