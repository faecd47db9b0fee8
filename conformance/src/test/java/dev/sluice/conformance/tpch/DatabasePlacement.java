package dev.sluice.conformance.tpch;

import dev.sluice.conformance.federation.Sources;
import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** Tables that are loaded into PostgreSQL or MariaDB, with their primary keys and statistics. */
public final class DatabasePlacement implements Placement {
  private final String source;
  private final DatabaseServer server;
  private final TpchFiles files;

  private DatabasePlacement(String source, DatabaseServer server, TpchFiles files) {
    this.source = source;
    this.server = server;
    this.files = files;
  }

  public static Placement declare(
      Connection gateway, String source, DatabaseServer server, TpchFiles files)
      throws SQLException {
    Sources.declare(gateway, source, server);
    return new DatabasePlacement(source, server, files);
  }

  @Override
  public void place(TpchTable<?> table, Connection gateway) throws SQLException {
    try {
      Path text = Files.createTempFile("sluice-tpch-", ".tsv");
      try {
        export(table, text);
        load(table, text);
      } finally {
        Files.delete(text);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Sources.mount(gateway, source, server, table.getTableName());
  }

  /** Both databases load tab-separated text by default, and TPC-H has nothing to escape. */
  private void export(TpchTable<?> table, Path text) throws SQLException {
    try (Connection duckDb = files.openInDuckDb()) {
      Sql.execute(
          duckDb,
          "COPY %s TO %s (FORMAT csv, DELIMITER '\t', HEADER false, QUOTE '')"
              .formatted(table.getTableName(), Sql.literal(text)));
    }
  }

  private void load(TpchTable<?> table, Path text) throws SQLException, IOException {
    String name = table.getTableName();
    String addKey = "ALTER TABLE %s ADD PRIMARY KEY (%s)".formatted(name, TpchSchema.key(table));
    try (Connection connection = server.connect()) {
      Sql.execute(connection, "CREATE TABLE " + name + " " + TpchSchema.columns(table));
      if (server instanceof Postgres) {
        try (InputStream rows = Files.newInputStream(text)) {
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn("COPY " + name + " FROM STDIN", rows);
        }
        Sql.execute(connection, addKey, "VACUUM ANALYZE " + name);
      } else {
        String load = "LOAD DATA LOCAL INFILE " + Sql.literal(text) + " INTO TABLE " + name;
        Sql.execute(connection, addKey, load, "ANALYZE TABLE " + name);
      }
    }
  }
}
