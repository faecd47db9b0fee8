package dev.sluice.export;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.Lake;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.Keys;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The table that an export fills. Constructing one checks that its files can be written.
 *
 * @param partition the columns that become folders, by index
 * @param fixedValues by column index, what key=value folders in LOCATION itself give to every row
 * @param fileBytes the size after which a file is ended
 */
public record ExportTarget(
    FileTable table,
    String folder,
    List<Integer> partition,
    Map<Integer, Optional<Object>> fixedValues,
    long fileBytes) {
  public ExportTarget {
    partition = List.copyOf(partition);
    fixedValues = Map.copyOf(fixedValues);
    for (int column : partition) {
      if (fixedValues.containsKey(column)) {
        throw new SluiceException(
            ErrorCode.INVALID_OPTION,
            "LOCATION has a folder for column %s already. Take it out of LOCATION or PARTITION_BY."
                .formatted(table.columns().get(column).name()));
      }
    }
    if (table.format() instanceof FileEncoding.Text text) {
      TextOutput.checkWritable(text.format());
    } else if (!(table.format() instanceof FileEncoding.Parquet)) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "Writing JSON or DELTA is not supported. Use a file format of PARQUET or DELIMITEDTEXT.");
    }
  }

  public static ExportTarget of(
      FileTable table, List<Integer> partition, long fileBytes, Lake lake, ScanContext context) {
    if (table.locations().get(0).contains("*")) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION, "An export's LOCATION is one folder. Leave out the *.");
    }
    String folder = Keys.join(table.root().path(), Keys.normalize(table.locations().get(0)));
    return new ExportTarget(
        table, folder, partition, lake.valuesOfFolder(table, folder, context), fileBytes);
  }
}
