package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.sql.expr.EngineSql;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Engine SQL that reads Parquet files. */
final class ParquetSql {
  /**
   * The microseconds of 2^32 days, modulo 2^64: what a negative day gains when read as unsigned.
   */
  private static final long UNSIGNED_DAY_GAIN = 2_150_292_900_208_967_680L;

  private ParquetSql() {}

  /**
   * Exactly these files: the engine would expand wildcards, make columns of folder names, and skip
   * the NaNs that statistics leave out.
   *
   * @param defers whether one of those options is the statement's parameter, to be given FALSE. The
   *     engine plans a read of files anew for each execution, and an unknown option spares it the
   *     planning that it would waste when the statement is prepared.
   */
  static String files(List<Path> files, boolean defers) {
    String options =
        "hive_partitioning = %s, can_have_nan = true".formatted(defers ? "?1" : "false");
    return files.stream()
        .map(file -> EngineSql.string(file.toString().replaceAll("[*?\\[]", "[$0]")))
        .collect(joining(", ", "read_parquet([", "], " + options + ")"));
  }

  /**
   * The stored columns, the file's index and the row's position. All the files' columns must have
   * been given names, or one could hide the engine's own two.
   */
  static List<String> values(String alias, List<String> names, List<StoredColumn> stored) {
    return Stream.concat(
            stored.stream().map(column -> value(names.get(column.position()), column)),
            Stream.of("CAST(" + alias + ".file_index AS BIGINT)", alias + ".file_row_number"))
        .toList();
  }

  /** A column as the engine reads it, brought to the type that was inferred for it. */
  private static String value(String name, StoredColumn column) {
    String sql = name;
    for (int field : column.fields()) {
      sql = "struct_extract_at(" + sql + ", " + (field + 1) + ")";
    }
    if (column.column().isInt96()) {
      sql = unwrapped(sql);
    }
    return EngineSql.cast(column.column().isNested() ? "to_json(" + sql + ")" : sql, column.type());
  }

  /** Spark's latest years wrap around to a negative day, which the engine takes for unsigned. */
  private static String unwrapped(String timestamp) {
    String micros = "epoch_us(" + timestamp + ")";
    return EngineSql.when(
        micros + " < " + (Long.MIN_VALUE + UNSIGNED_DAY_GAIN),
        "make_timestamp(CAST(%s + CAST(%s AS HUGEINT) AS BIGINT))"
            .formatted(micros, Long.toUnsignedString(-UNSIGNED_DAY_GAIN)),
        timestamp);
  }
}
