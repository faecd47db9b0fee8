package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.TEXT;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIGINT;
import static dev.sluice.type.DataType.BIT;
import static dev.sluice.type.DataType.DATETIME;
import static dev.sluice.type.DataType.INT;
import static java.util.Objects.requireNonNull;

import dev.sluice.catalog.MaxStaleness;
import dev.sluice.catalog.View;
import dev.sluice.sql.ast.Permission;
import dev.sluice.system.ViewReports.Proposal;
import dev.sluice.system.ViewReports.Status;
import java.util.List;
import java.util.stream.Stream;

/** {@code sys.materialized_views} and {@code sys.materialized_view_candidates}. */
final class MaterializedViewViews {
  private MaterializedViewViews() {}

  static List<SystemView> all() {
    return List.of(statuses(), candidates());
  }

  private static SystemView statuses() {
    return sys(
            "materialized_views",
            state ->
                state
                    .tables()
                    .map(SystemState.TableEntry::relation)
                    .filter(table -> table instanceof View view && view.materialization() != null)
                    .map(view -> shown(state.views().status((View) view), state)))
        .column("name", NAME, status -> status.view().name())
        .column("object_id", INT, status -> status.view().id())
        .column("schema_id", INT, status -> status.view().header().parentId())
        .column("state", text(60), Status::state)
        .nullable("reason", TEXT, Status::reason)
        .nullable("row_count", BIGINT, Status::rows)
        .nullable("built_at", DATETIME, Status::built)
        .column("hits", BIGINT, Status::hits)
        .column("is_refreshing", BIT, Status::refreshing)
        .nullable("last_refresh", text(60), Status::lastRefresh)
        .nullable("last_error", TEXT, Status::lastError)
        .nullable(
            "max_staleness",
            NAME,
            status ->
                requireNonNull(status.view().materialization()).options().get(MaxStaleness.OPTION));
  }

  /** A reason names what lies under the view, and an error may quote its values. */
  private static Status shown(Status status, SystemState state) {
    return state.sight().holdsOnDatabase(Permission.CONTROL, state.databaseId())
        ? status
        : new Status(
            status.view(),
            status.state(),
            null,
            state.sight().holds(Permission.SELECT, status.view()) ? status.rows() : null,
            status.built(),
            status.hits(),
            status.refreshing(),
            status.lastRefresh(),
            null);
  }

  private static SystemView candidates() {
    return sys(
            "materialized_view_candidates",
            state ->
                state.sight().holdsOnDatabase(Permission.VIEW_DEFINITION, state.databaseId())
                    ? state.views().proposals(state.databaseId()).stream()
                    : Stream.<Proposal>empty())
        .column("statement", TEXT, Proposal::statement)
        .column("requests", BIGINT, Proposal::requests)
        .column("total_elapsed_time", BIGINT, proposal -> proposal.time().toMillis());
  }
}
