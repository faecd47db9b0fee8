package dev.sluice.database;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.ScanContext;
import java.util.Collection;
import java.util.List;

/** The way in to every relational source. */
public final class DatabasePools implements AutoCloseable {
  public DatabasePools(DatabaseSettings settings) {}

  /** Takes all the connections that a statement needs, waiting for them if need be. */
  public Leases lease(Collection<SourceUse> uses, ScanContext context) {
    throw unfinished();
  }

  /** The tables and views of a schema, by name. */
  public List<TableDescription> listTables(
      DatabaseSource source, String schemaLocation, ScanContext context) {
    throw unfinished();
  }

  public TableDescription describeTable(
      DatabaseSource source, String location, ScanContext context) {
    throw unfinished();
  }

  @Override
  public void close() {}

  private static SluiceException unfinished() {
    return new SluiceException(ErrorCode.NOT_SUPPORTED, "Databases cannot be read yet.");
  }
}
