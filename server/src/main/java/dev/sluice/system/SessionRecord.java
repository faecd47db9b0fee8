package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;

import dev.sluice.access.Sight;
import dev.sluice.sql.ast.Permission;
import dev.sluice.type.DataType;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import java.util.function.IntSupplier;

/** An open session, as {@code sys.dm_pdw_exec_sessions} shows it. */
public record SessionRecord(
    String id,
    String user,
    Instant loggedIn,
    IntSupplier databaseId,
    IntSupplier openRequests,
    BooleanSupplier inTransaction) {

  static SystemView declare() {
    return sys(
            "dm_pdw_exec_sessions",
            state -> state.requests().sessions().stream().filter(row -> row.isIn(state.sight())))
        .column("session_id", NAME, SessionRecord::id)
        .column("status", text(32), row -> row.openRequests.getAsInt() > 0 ? "Active" : "Idle")
        .column("login_name", NAME, SessionRecord::user)
        .column("login_time", DataType.DATETIME, SessionRecord::loggedIn)
        .column("is_transactional", DataType.BIT, row -> row.inTransaction.getAsBoolean())
        .column("open_requests", DataType.INT, row -> row.openRequests.getAsInt());
  }

  private boolean isIn(Sight sight) {
    return sight.isOwn(user, loggedIn)
        || sight.holdsOnDatabase(Permission.VIEW_DATABASE_STATE, databaseId.getAsInt());
  }
}
