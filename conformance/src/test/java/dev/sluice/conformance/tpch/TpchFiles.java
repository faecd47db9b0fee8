package dev.sluice.conformance.tpch;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sluice.testing.Sql;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The TPC-H tables as Parquet: in {@code folder}, a subfolder with one file for each table. */
public record TpchFiles(Path folder) {
  /** The files at this scale under {@code cache}, generating those that are not there yet. */
  public static TpchFiles generate(Path cache, double scale) throws IOException, SQLException {
    String name = "scale-" + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    TpchFiles files = new TpchFiles(Files.createDirectories(cache.resolve(name)).toRealPath());
    // Another test JVM may be asking for the same files.
    try (FileChannel lock = FileChannel.open(cache.resolve(name + ".lock"), CREATE, WRITE)) {
      lock.lock();
      files.writeMissing(scale);
    }
    return files;
  }

  private void writeMissing(double scale) throws IOException, SQLException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      Path file = file(table);
      if (!Files.exists(file)) {
        // Written aside, so that an interrupted run leaves nothing that looks complete.
        Path partial = folder.resolve(table.getTableName() + ".partial");
        write(table, scale, partial);
        Files.createDirectories(file.getParent());
        Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  public Path file(TpchTable<?> table) {
    return folder.resolve(table.getTableName()).resolve("part-0.parquet");
  }

  /** DuckDB's own driver, with a view over each file. */
  public Connection openInDuckDb() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:duckdb:");
    for (TpchTable<?> table : TpchTable.getTables()) {
      Sql.execute(
          connection,
          "CREATE VIEW %s AS SELECT * FROM read_parquet(%s)"
              .formatted(table.getTableName(), Sql.literal(file(table))));
    }
    return connection;
  }

  private static <E extends TpchEntity> void write(TpchTable<E> table, double scale, Path file)
      throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
      Sql.execute(connection, "CREATE TABLE staged " + TpchSchema.columns(table));
      try (DuckDBAppender appender =
          connection.unwrap(DuckDBConnection.class).createAppender("staged")) {
        for (E row : table.createGenerator(scale, 1, 1)) {
          appender.beginRow();
          for (TpchColumn<E> column : table.getColumns()) {
            append(appender, column, row);
          }
          appender.endRow();
        }
        appender.flush();
      }
      Sql.execute(connection, "COPY staged TO " + Sql.literal(file) + " (FORMAT parquet)");
    }
  }

  private static <E extends TpchEntity> void append(
      DuckDBAppender appender, TpchColumn<E> column, E row) throws SQLException {
    switch (column.getType().getBase()) {
      case IDENTIFIER -> appender.append(column.getIdentifier(row));
      case INTEGER -> appender.append(column.getInteger(row));
      case DATE -> appender.appendEpochDays(column.getDate(row));
      // The generator counts in hundredths and divides, so rounding gives its number back.
      case DOUBLE -> appender.appendDecimal(Math.round(column.getDouble(row) * 100));
      case VARCHAR -> appender.append(column.getString(row));
    }
  }
}
