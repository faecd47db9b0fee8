package dev.sluice.system;

import static dev.sluice.system.DeclaredView.NAME;
import static dev.sluice.system.DeclaredView.sys;
import static dev.sluice.system.DeclaredView.text;

import com.google.common.collect.EvictingQueue;
import dev.sluice.access.Sight;
import dev.sluice.scan.RejectedRow;
import dev.sluice.type.DataType;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The latest rejected rows, cut short, for {@code sys.rejected_rows}. Thread-safe. */
final class RejectedRowLog {
  static final int CAPACITY = 10_000;
  static final int MOST_PER_REQUEST = 1000;

  private static final int NAME_LENGTH = 1024;
  private static final int VALUE_LENGTH = 400;

  private record Entry(
      RequestRecord request,
      String table,
      String file,
      long line,
      @Nullable String column,
      @Nullable String value,
      String reason) {}

  private final Queue<Entry> entries = EvictingQueue.create(CAPACITY);

  static SystemView declare() {
    return sys(
            "rejected_rows",
            state ->
                state.requests().rejectedRows().entries().stream()
                    .filter(entry -> mayRead(state.sight(), entry.request())))
        .column("request_id", text(32), entry -> entry.request().id())
        .column("table_name", text(NAME_LENGTH), Entry::table)
        .column("file_path", text(NAME_LENGTH), Entry::file)
        .column("line_number", DataType.BIGINT, Entry::line)
        .nullable("column_name", NAME, Entry::column)
        .nullable("value", text(VALUE_LENGTH), Entry::value)
        .column("reason", text(NAME_LENGTH), Entry::reason);
  }

  /** Only the user of a request is known to have been allowed its raw values. */
  private static boolean mayRead(Sight sight, RequestRecord request) {
    return sight.isSysadmin() || sight.isOwn(request.user(), request.submitted());
  }

  synchronized void add(RequestRecord request, RejectedRow row) {
    entries.add(
        new Entry(
            request,
            RequestRecord.cut(row.table(), NAME_LENGTH),
            RequestRecord.cut(row.file(), NAME_LENGTH),
            row.line(),
            row.column(),
            row.value() == null ? null : RequestRecord.cut(row.value(), VALUE_LENGTH),
            RequestRecord.cut(row.reason(), NAME_LENGTH)));
  }

  private synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }
}
