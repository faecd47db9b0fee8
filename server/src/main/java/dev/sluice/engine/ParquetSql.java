package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import dev.sluice.format.parquet.ColumnSource;
import dev.sluice.format.parquet.Representation;
import dev.sluice.sql.expr.EngineSql;
import java.nio.file.Path;
import java.util.List;

/** Engine SQL that reads Parquet files. */
final class ParquetSql {
  private ParquetSql() {}

  /** Exactly these files: the engine would expand wildcards, and make columns of folder names. */
  static String files(List<Path> files) {
    return files.stream()
        .map(file -> EngineSql.string(file.toString().replaceAll("[*?\\[]", "[$0]")))
        .collect(joining(", ", "read_parquet([", "], hive_partitioning = false)"));
  }

  /** A column as the engine reads it, brought to the type that was inferred for it. */
  static String value(String sql, ColumnSource.Stored column) {
    return EngineSql.cast(
        column.representation() == Representation.NESTED ? "to_json(" + sql + ")" : sql,
        column.type());
  }
}
