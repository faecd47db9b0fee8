package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIGINT;
import static dev.sluice.type.DataType.DATETIME;
import static dev.sluice.type.DataType.INT;

import dev.sluice.system.RequestRecord.Snapshot;
import dev.sluice.type.DataType;

/** {@code sys.dm_pdw_exec_requests}: Synapse's columns, then Sluice's own. */
final class RequestView {
  private RequestView() {}

  static SystemView declare() {
    return sys(
            "dm_pdw_exec_requests",
            state -> state.requests().records().stream().map(RequestRecord::snapshot))
        .column("request_id", text(32), row -> row.request().id())
        .column("session_id", NAME, row -> row.request().sessionId())
        .column("status", text(32), Snapshot::status)
        .column("submit_time", DATETIME, row -> row.request().submitted())
        .column("start_time", DATETIME, row -> row.request().submitted())
        .nullable("end_compile_time", DATETIME, Snapshot::compiled)
        .nullable("end_time", DATETIME, Snapshot::ended)
        .column("total_elapsed_time", INT, row -> Math.min(row.elapsedMillis(), Integer.MAX_VALUE))
        .nullable("label", text(RequestRecord.LABEL_LENGTH), Snapshot::label)
        .nullable("error_id", text(36), Snapshot::errorNumber)
        .column("database_id", INT, row -> row.request().databaseId())
        .column("command", text(RequestRecord.COMMAND_LENGTH), row -> row.request().command())
        .nulls(text(20), "resource_class")
        .nullable("result_cache_hit", INT, row -> row.request().resultCacheHit())
        .column("login_name", NAME, row -> row.request().user())
        .column("bytes_fetched", BIGINT, row -> row.request().bytesFetched())
        .column("source_rows", BIGINT, row -> row.request().sourceRows())
        .column("rejected_rows", BIGINT, row -> row.request().rejectedRows())
        .nullable(
            "materialized_view",
            text(RequestRecord.COMMAND_LENGTH),
            row -> row.request().materializedViews())
        .column("engine", NAME, row -> "local")
        .nullable("plan_cache_hit", DataType.BIT, row -> row.request().planCacheHit())
        .column("columnar_copies", INT, row -> row.request().copies().read());
  }
}
