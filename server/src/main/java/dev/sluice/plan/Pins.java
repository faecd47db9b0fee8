package dev.sluice.plan;

import dev.sluice.catalog.ExternalTable;
import dev.sluice.lake.FileGroup;
import dev.sluice.lake.PinnedParquet;
import dev.sluice.lake.PinnedTable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The one version of each file table that a statement reads, however often it names the table. */
public final class Pins implements AutoCloseable {
  private final Function<ExternalTable, PinnedTable> pinner;
  private final Map<Integer, PinnedTable> byTableId = new LinkedHashMap<>();

  public Pins(Function<ExternalTable, PinnedTable> pinner) {
    this.pinner = pinner;
  }

  public PinnedTable of(ExternalTable table) {
    return byTableId.computeIfAbsent(table.id(), id -> pinner.apply(table));
  }

  /** Call before the statement's result or effect is vouched for. */
  public void finish() {
    verifyUnchanged();
    byTableId.values().forEach(PinnedTable::reportRejects);
  }

  public void verifyUnchanged() {
    byTableId.values().forEach(PinnedTable::verifyUnchanged);
  }

  /**
   * The engine's message about a file, with the user's name for it in place of the cached copy's.
   */
  public String withFileNames(String message) {
    String named = message;
    for (PinnedTable table : byTableId.values()) {
      if (table instanceof PinnedParquet parquet) {
        for (FileGroup group : parquet.groups()) {
          for (Path file : group.files()) {
            named =
                named.contains(file.toString())
                    ? named.replace(file.toString(), parquet.describe(file))
                    : named;
          }
        }
      }
    }
    return named;
  }

  @Override
  public void close() {
    byTableId.values().forEach(PinnedTable::close);
  }
}
