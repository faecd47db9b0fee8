package dev.sluice.lake;

import dev.sluice.format.text.RejectPolicy;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import dev.sluice.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything needed to read a table of files.
 *
 * @param name for messages
 * @param location a file, folder or pattern under the root
 * @param hadoop whether the source is TYPE = HADOOP
 * @param columns empty only when they are yet to be inferred
 */
public record FileTable(
    String name,
    StoreLocation root,
    @Nullable StoreCredential credential,
    String location,
    boolean hadoop,
    FileEncoding format,
    List<Column> columns,
    RejectPolicy rejects) {
  public FileTable {
    columns = List.copyOf(columns);
  }
}
