package dev.sluice.lake;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sluice.format.ColumnOrigin;
import dev.sluice.format.text.RejectPolicy;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import dev.sluice.type.Column;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything needed to read a table of files: an external table, an OPENROWSET or a COPY.
 *
 * @param name for messages
 * @param locations files, folders or patterns under the root. A file that several select is read
 *     once.
 * @param recursive whether every subfolder of a selected folder is read
 * @param hadoop whether the source is TYPE = HADOOP
 * @param columns empty only when they are yet to be inferred
 * @param origins one for each column
 * @param rejectFolder null if rejected rows are not written
 */
public record FileTable(
    String name,
    StoreLocation root,
    @Nullable StoreCredential credential,
    List<String> locations,
    boolean recursive,
    boolean hadoop,
    FileEncoding format,
    List<Column> columns,
    List<ColumnOrigin> origins,
    RejectPolicy rejects,
    @Nullable RejectFolder rejectFolder) {
  public FileTable {
    locations = List.copyOf(locations);
    columns = List.copyOf(columns);
    origins = List.copyOf(origins);
    checkArgument(!locations.isEmpty() && origins.size() == columns.size());
  }

  /** A table whose rejected rows are not written. */
  public FileTable(
      String name,
      StoreLocation root,
      @Nullable StoreCredential credential,
      List<String> locations,
      boolean recursive,
      boolean hadoop,
      FileEncoding format,
      List<Column> columns,
      List<ColumnOrigin> origins,
      RejectPolicy rejects) {
    this(
        name,
        root,
        credential,
        locations,
        recursive,
        hadoop,
        format,
        columns,
        origins,
        rejects,
        null);
  }

  /** A table as CREATE EXTERNAL TABLE declares one. */
  public FileTable(
      String name,
      StoreLocation root,
      @Nullable StoreCredential credential,
      String location,
      boolean hadoop,
      FileEncoding format,
      List<Column> columns,
      RejectPolicy rejects) {
    this(
        name,
        root,
        credential,
        List.of(location),
        hadoop,
        hadoop,
        format,
        columns,
        Collections.nCopies(columns.size(), ColumnOrigin.IMPLIED),
        rejects);
  }

  public FileTable withFormat(FileEncoding newFormat) {
    return new FileTable(
        name,
        root,
        credential,
        locations,
        recursive,
        hadoop,
        newFormat,
        columns,
        origins,
        rejects,
        rejectFolder);
  }

  public FileTable withColumns(List<Column> implied) {
    return withColumns(implied, Collections.nCopies(implied.size(), ColumnOrigin.IMPLIED));
  }

  public FileTable withColumns(List<Column> newColumns, List<ColumnOrigin> newOrigins) {
    return new FileTable(
        name,
        root,
        credential,
        locations,
        recursive,
        hadoop,
        format,
        newColumns,
        newOrigins,
        rejects,
        rejectFolder);
  }

  public FileTable withRejectFolder(@Nullable RejectFolder folder) {
    return new FileTable(
        name,
        root,
        credential,
        locations,
        recursive,
        hadoop,
        format,
        columns,
        origins,
        rejects,
        folder);
  }

  /** Read as on a Hadoop source: by position, and rejecting rows of the wrong width. */
  public FileTable asHadoop() {
    return new FileTable(
        name,
        root,
        credential,
        locations,
        recursive,
        true,
        format,
        columns,
        origins,
        rejects,
        rejectFolder);
  }
}
