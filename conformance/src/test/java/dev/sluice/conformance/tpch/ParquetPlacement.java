package dev.sluice.conformance.tpch;

import dev.sluice.testing.Azurite;
import dev.sluice.testing.Sql;
import dev.sluice.testing.Trino;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.SQLException;

/** Tables over a data source that is laid out as {@link TpchFiles} is. */
public final class ParquetPlacement implements Placement {
  private final String source;

  private ParquetPlacement(String source) {
    this.source = source;
  }

  /** Over the files where they lie. The gateway must be allowed to read their folder. */
  public static Placement local(Connection gateway, TpchFiles files) throws SQLException {
    return declare(gateway, "local_lake", "LOCATION = " + Sql.literal(files.folder().toUri()));
  }

  /** As {@link #local}, on a source whose cluster is this one. */
  public static Placement inCluster(Connection gateway, TpchFiles files, Trino trino)
      throws SQLException {
    return declare(
        gateway,
        "clustered_lake",
        "LOCATION = %s, RESOURCE_MANAGER_LOCATION = %s"
            .formatted(
                Sql.literal(files.folder().toUri()), Sql.literal(trino.location(Trino.LAKE))));
  }

  /** Over a copy of the files in the emulator, to which the gateway must have an endpoint. */
  public static Placement azure(Connection gateway, TpchFiles files, Azurite azurite)
      throws SQLException {
    azurite.uploadFolder("tpch", "", files.folder());
    String location = "abs://tpch@" + Azurite.HOST;
    Sql.execute(
        gateway,
        "CREATE MASTER KEY",
        "CREATE DATABASE SCOPED CREDENTIAL azure_key WITH IDENTITY = 'account', SECRET = "
            + Sql.literal(azurite.key()));
    return declare(
        gateway, "azure_lake", "LOCATION = " + Sql.literal(location) + ", CREDENTIAL = azure_key");
  }

  private static Placement declare(Connection gateway, String source, String options)
      throws SQLException {
    Sql.execute(
        gateway,
        "CREATE EXTERNAL DATA SOURCE %s WITH (%s)".formatted(source, options),
        "CREATE EXTERNAL FILE FORMAT %s_parquet WITH (FORMAT_TYPE = PARQUET)".formatted(source));
    return new ParquetPlacement(source);
  }

  @Override
  public void place(TpchTable<?> table, Connection gateway) throws SQLException {
    Sql.execute(
        gateway,
        """
        CREATE EXTERNAL TABLE %1$s %2$s
        WITH (LOCATION = '%1$s/', DATA_SOURCE = %3$s, FILE_FORMAT = %3$s_parquet)
        """
            .formatted(table.getTableName(), TpchSchema.columns(table), source));
  }
}
