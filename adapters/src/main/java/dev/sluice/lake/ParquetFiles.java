package dev.sluice.lake;

import dev.sluice.format.parquet.StoredField;
import dev.sluice.store.ObjectStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The Parquet files of one version of a table, as a listing or a log gives them.
 *
 * @param version differs whenever the rows could
 * @param volume of the table, before a condition left out files
 * @param mapping by column index, how the files name the column. Any other is found as the table's
 *     own definition says.
 * @param listing where the files come from, if not from a log
 */
record ParquetFiles(
    FileTable table,
    ObjectStore store,
    String version,
    List<DataFile> files,
    Supplier<Volume> volume,
    Map<Integer, StoredField> mapping,
    @Nullable Snapshot listing) {
  /** The files that a log names. A column that none of them has is NULL. */
  ParquetFiles(
      FileTable table,
      ObjectStore store,
      String version,
      List<DataFile> files,
      Supplier<Volume> volume,
      Map<Integer, StoredField> mapping) {
    this(table, store, version, files, volume, mapping, null);
  }

  ParquetFiles only(Set<String> fileVersions) {
    if (listing != null) {
      return of(listing.only(fileVersions));
    }
    List<DataFile> kept =
        files.stream().filter(file -> fileVersions.contains(file.version().get())).toList();
    return new ParquetFiles(table, store, version, kept, volume, mapping);
  }

  static ParquetFiles of(Snapshot listing) {
    List<DataFile> files =
        listing.files().stream()
            .map(
                file ->
                    new DataFile(
                        () -> file,
                        listing.partitions().ownValuesOf(file),
                        null,
                        () -> listing.versionOf(file)))
            .toList();
    return new ParquetFiles(
        listing.table(),
        listing.store(),
        listing.version(),
        files,
        listing::listed,
        Map.of(),
        listing);
  }
}
