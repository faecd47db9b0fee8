package dev.sluice.conformance.federation;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.UUID;

/** Declares database servers and their tables in a gateway. */
public final class Sources {
  private Sources() {}

  /** Creates a data source, its credential, and a master key if there is none. */
  public static void declare(
      Connection gateway, String name, DatabaseServer server, String... options)
      throws SQLException {
    if (Sql.rows(gateway, "SELECT name FROM sys.database_scoped_credentials").isEmpty()) {
      Sql.execute(gateway, "CREATE MASTER KEY");
    }
    Sql.execute(
        gateway,
        "CREATE DATABASE SCOPED CREDENTIAL %s WITH IDENTITY = %s, SECRET = %s"
            .formatted(name, Sql.literal(server.user()), Sql.literal(server.password())),
        "CREATE EXTERNAL DATA SOURCE %1$s WITH (LOCATION = %2$s, CREDENTIAL = %1$s%3$s)"
            .formatted(
                name,
                Sql.literal(server.location()),
                options.length == 0 ? "" : ", " + String.join(", ", options)));
  }

  /** The LOCATION of a table in the server's test database. */
  public static String location(DatabaseServer server, String table) {
    return DatabaseServer.DATABASE + (server instanceof Postgres ? ".public." : ".") + table;
  }

  /** Creates an external table with the name and the columns of a remote one. */
  public static void mount(Connection gateway, String source, DatabaseServer server, String table)
      throws SQLException {
    Sql.execute(
        gateway,
        "CREATE EXTERNAL TABLE %s WITH (DATA_SOURCE = %s, LOCATION = %s)"
            .formatted(table, source, Sql.literal(location(server, table))));
  }

  /** Runs a query, and returns how many rows it took from databases. */
  public static long rowsFetchedBy(Connection gateway, String query) throws SQLException {
    String label = Sql.literal(UUID.randomUUID());
    Sql.rows(gateway, query + " OPTION (LABEL = " + label + ")");
    return Long.parseLong(
        Sql.rows(gateway, "SELECT source_rows FROM sys.dm_pdw_exec_requests WHERE label = " + label)
            .get(0));
  }
}
