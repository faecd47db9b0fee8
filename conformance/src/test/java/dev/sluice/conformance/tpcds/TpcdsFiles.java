package dev.sluice.conformance.tpcds;

import static java.util.stream.Collectors.joining;

import dev.sluice.testing.Sql;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** The 24 tables as Parquet, one file each. */
record TpcdsFiles(Path folder) {
  private static final double SCALE = 0.01;

  static List<Table> tables() {
    return Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();
  }

  /** Generates the files that are not in the folder yet. */
  static TpcdsFiles generate(Path folder) throws IOException, SQLException {
    TpcdsFiles files = new TpcdsFiles(Files.createDirectories(folder).toRealPath());
    for (Table table : tables()) {
      if (!Files.exists(files.file(table))) {
        Path partial = files.folder.resolve("partial");
        write(table, partial);
        Files.move(partial, files.file(table), StandardCopyOption.ATOMIC_MOVE);
      }
    }
    return files;
  }

  /** Declares an external table over each file, with the schema's own types. */
  void declareIn(Connection gateway) throws SQLException {
    Sql.execute(
        gateway,
        "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = " + Sql.literal(folder.toUri()) + ")",
        "CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET)");
    for (Table table : tables()) {
      Sql.execute(
          gateway,
          """
          CREATE EXTERNAL TABLE %s %s
          WITH (LOCATION = '%s', DATA_SOURCE = lake, FILE_FORMAT = parquet)
          """
              .formatted(
                  nameOf(table), columns(table, TpcdsFiles::typeName), file(table).getFileName()));
    }
  }

  /** DuckDB's own driver, with a view over each file, and T-SQL's NULL order and division. */
  Connection openInDuckDb() throws SQLException {
    Connection connection = DriverManager.getConnection("jdbc:duckdb:");
    Sql.execute(
        connection,
        "SET default_null_order = 'nulls_first_on_asc_last_on_desc'",
        "SET integer_division = true");
    for (Table table : tables()) {
      Sql.execute(
          connection,
          "CREATE VIEW %s AS SELECT * FROM read_parquet(%s)"
              .formatted(nameOf(table), Sql.literal(file(table))));
    }
    return connection;
  }

  private Path file(Table table) {
    return folder.resolve(nameOf(table) + ".parquet");
  }

  private static void write(Table table, Path file) throws SQLException {
    Session session = Session.getDefaultSession().withScale(SCALE).withTable(table);
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
      Sql.execute(
          connection,
          "CREATE TABLE generated_text " + columns(table, type -> "varchar"),
          "CREATE TABLE typed " + columns(table, TpcdsFiles::typeName));
      try (DuckDBAppender appender =
          connection.unwrap(DuckDBConnection.class).createAppender("generated_text")) {
        // The rows after the first of each step belong to a child table.
        for (List<List<String>> step : Results.constructResults(table, session)) {
          appender.beginRow();
          for (String value : step.get(0)) {
            appender.append(value);
          }
          appender.endRow();
        }
        appender.flush();
      }
      Sql.execute(
          connection,
          "INSERT INTO typed SELECT * FROM generated_text",
          "COPY typed TO " + Sql.literal(file) + " (FORMAT parquet)");
    }
  }

  static String nameOf(Column column) {
    return dotted(column.getName());
  }

  static String nameOf(Table table) {
    return dotted(table.getName());
  }

  /** The generator puts names in lower case by the default locale, which in tests is Turkish. */
  private static String dotted(String name) {
    return name.replace('ı', 'i');
  }

  private static String columns(Table table, Function<ColumnType, String> typeName) {
    return Stream.of(table.getColumns())
        .map(column -> nameOf(column) + " " + typeName.apply(column.getType()))
        .collect(joining(", ", "(", ")"));
  }

  private static String typeName(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DATE -> "date";
      case TIME -> "time";
      case CHAR -> "char(" + type.getPrecision().orElseThrow() + ")";
      case VARCHAR -> "varchar(" + type.getPrecision().orElseThrow() + ")";
      case DECIMAL ->
          "decimal(%s,%s)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
    };
  }
}
