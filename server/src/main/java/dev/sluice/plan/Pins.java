package dev.sluice.plan;

import dev.sluice.lake.FileGroup;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.PinnedParquet;
import dev.sluice.lake.PinnedTable;
import dev.sluice.sql.algebra.NamedTable;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Function;

/** The one version of each file table that a statement reads, however often it names the table. */
public final class Pins implements AutoCloseable {
  private final Function<NamedTable.Content, FileTable> files;
  private final Function<FileTable, PinnedTable> pinner;
  private final Map<FileTable, PinnedTable> byTable = new LinkedHashMap<>();

  /** The first function gives the files that a leaf reads, with the same columns as the leaf. */
  public Pins(
      Function<NamedTable.Content, FileTable> files, Function<FileTable, PinnedTable> pinner) {
    this.files = files;
    this.pinner = pinner;
  }

  public PinnedTable of(NamedTable.Content leaf) {
    return byTable.computeIfAbsent(files.apply(leaf), pinner);
  }

  /** Call before the statement's result or effect is vouched for. */
  public void finish() {
    verifyUnchanged();
    byTable.values().forEach(PinnedTable::reportRejects);
  }

  public void verifyUnchanged() {
    byTable.values().forEach(PinnedTable::verifyUnchanged);
  }

  /**
   * The engine's message about a file, with the user's name for it in place of the cached copy's.
   */
  public String withFileNames(String message) {
    String named = message;
    for (PinnedTable table : byTable.values()) {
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
    byTable.values().forEach(PinnedTable::close);
  }
}
