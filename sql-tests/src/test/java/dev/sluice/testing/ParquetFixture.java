package dev.sluice.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes Parquet files with a DuckDB of its own. */
public final class ParquetFixture {
  private ParquetFixture() {}

  /** The query and the options of COPY are in DuckDB's dialect. */
  public static Path write(Path file, String query, String... options)
      throws IOException, SQLException {
    Files.createDirectories(file.getParent());
    String more = Stream.of(options).map(option -> ", " + option).collect(Collectors.joining());
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
      Sql.execute(
          duck, "COPY (%s) TO %s (FORMAT parquet%s)".formatted(query, Sql.literal(file), more));
    }
    return file;
  }
}
