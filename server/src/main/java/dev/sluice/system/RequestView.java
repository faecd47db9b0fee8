package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;
import static dev.sluice.type.DataType.BIGINT;
import static dev.sluice.type.DataType.DATETIME;
import static dev.sluice.type.DataType.INT;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import dev.sluice.access.Sight;
import dev.sluice.catalog.Catalog;
import dev.sluice.sql.ast.Permission;
import dev.sluice.system.RequestRecord.Snapshot;
import dev.sluice.type.DataType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code sys.dm_pdw_exec_requests}: Synapse's columns, then Sluice's own. */
public final class RequestView {
  /** A request of the reader's own, unless it is watched: they hold VIEW DATABASE STATE. */
  record Row(Snapshot state, Sight sight, boolean watched) {
    RequestRecord request() {
      return state.request();
    }

    String command() {
      return watched || !request().hidesCommand() ? request().command() : "";
    }

    @Nullable String materializedViews() {
      String names = request().materializedViews();
      if (watched || names == null) {
        return names;
      }
      Catalog visible = sight.catalog();
      List<String> known =
          visible.materializedViews().stream()
              .map(view -> visible.schemaOf(view).name() + "." + view.name())
              .toList();
      return known.containsAll(Splitter.on(", ").splitToList(names)) ? names : "(hidden)";
    }
  }

  private RequestView() {}

  private static Stream<Row> visible(RequestLog requests, Sight sight) {
    Map<Integer, Boolean> watches = new HashMap<>();
    return requests.records().stream()
        .map(
            request ->
                new Row(
                    request.snapshot(),
                    sight,
                    watches.computeIfAbsent(
                        request.databaseId(),
                        id -> sight.holdsOnDatabase(Permission.VIEW_DATABASE_STATE, id))))
        .filter(
            row -> row.watched() || sight.isOwn(row.request().user(), row.request().submitted()));
  }

  /** The view's rows, newest first, as maps from its columns' names. */
  public static Stream<Map<String, @Nullable Object>> newestFirst(
      RequestLog requests, Sight sight) {
    DeclaredView<Row> view = declare();
    return Lists.reverse(visible(requests, sight).toList()).stream().map(view::namedRow);
  }

  static DeclaredView<Row> declare() {
    return sys("dm_pdw_exec_requests", state -> visible(state.requests(), state.sight()))
        .column("request_id", text(32), row -> row.request().id())
        .column("session_id", NAME, row -> row.request().sessionId())
        .column("status", text(32), row -> row.state().status())
        .column("submit_time", DATETIME, row -> row.request().submitted())
        .nullable("start_time", DATETIME, row -> row.state().started())
        .nullable("end_compile_time", DATETIME, row -> row.state().compiled())
        .nullable("end_time", DATETIME, row -> row.state().ended())
        .column(
            "total_elapsed_time",
            INT,
            row -> Math.min(row.state().elapsedMillis(), Integer.MAX_VALUE))
        .nullable("label", text(RequestRecord.LABEL_LENGTH), row -> row.state().label())
        .nullable("error_id", text(36), row -> row.state().errorNumber())
        .column("database_id", INT, row -> row.request().databaseId())
        .column("command", text(RequestRecord.COMMAND_LENGTH), Row::command)
        .nulls(text(20), "resource_class")
        .nullable("result_cache_hit", INT, row -> row.request().resultCacheHit())
        .column("login_name", NAME, row -> row.request().user())
        .column("bytes_fetched", BIGINT, row -> row.request().bytesFetched())
        .column("source_rows", BIGINT, row -> row.request().sourceRows())
        .column("rejected_rows", BIGINT, row -> row.request().rejectedRows())
        .nullable("materialized_view", text(RequestRecord.COMMAND_LENGTH), Row::materializedViews)
        .column("engine", NAME, row -> row.request().engine())
        .nullable("plan_cache_hit", DataType.BIT, row -> row.request().planCacheHit())
        .column(
            "columnar_copies",
            INT,
            row -> row.request().concealsRows() ? 0 : row.request().copies().read())
        .nullable("percent_complete", DataType.FLOAT, row -> row.request().percentComplete());
  }
}
