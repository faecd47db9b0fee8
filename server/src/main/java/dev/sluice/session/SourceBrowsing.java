package dev.sluice.session;

import dev.sluice.access.Guard;
import dev.sluice.catalog.Scope;
import dev.sluice.ddl.Rowsets;
import dev.sluice.lake.FolderEntry;
import dev.sluice.sql.ast.Statement;
import dev.sluice.store.ObjectStore;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The results of sp_list_files and sp_draft_external_table. */
record SourceBrowsing(Rowsets rowsets, Scope scope, Guard guard, StatementRun run) {
  private static final DataType TEXT = DataType.nvarchar(DataType.MAX);

  Result list(Statement.ListFiles request) {
    return Cursor.listed(
        List.of(
            new Column("name", TEXT, false),
            new Column("is_folder", DataType.BIT, false),
            new Column("bytes", DataType.BIGINT, true),
            new Column("modified", DataType.DATETIME2, true)),
        rowsets.list(request.source(), request.folder(), guard.catalog(), scope, guard).stream()
            .map(SourceBrowsing::row)
            .toList(),
        run);
  }

  Result draft(Statement.DraftTable request) {
    String script = rowsets.draft(request, guard.catalog(), scope, guard);
    return Cursor.listed(
        List.of(new Column("script", TEXT, false)),
        List.of(Collections.<@Nullable Object>singletonList(script)),
        run);
  }

  private static List<@Nullable Object> row(FolderEntry entry) {
    ObjectStore.Entry file = entry.file();
    return Arrays.<@Nullable Object>asList(
        entry.name(),
        file == null,
        file == null ? null : file.size(),
        file == null || file.modifiedMillis() == 0
            ? null
            : LocalDateTime.ofInstant(Instant.ofEpochMilli(file.modifiedMillis()), ZoneOffset.UTC));
  }
}
