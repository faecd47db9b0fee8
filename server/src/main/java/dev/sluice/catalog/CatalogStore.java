package dev.sluice.catalog;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.Collation;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Keeps the catalog in the engine's database, so that DDL commits together with its data.
 *
 * <p>Each object is one row of {@code meta.objects}, and transactions share no row. A dropped
 * object leaves its row behind with an empty definition, which keeps its id from being used again.
 */
public final class CatalogStore {

  /** Not NULL: the engine sees no conflict between writing NULL and another writer's value. */
  private static final String DROPPED = "";

  private CatalogStore() {}

  /** Reads the catalog, creating it at the first start. Call it outside any transaction. */
  public static Catalog open(Connection connection, Clock clock) {
    try (Statement statement = connection.createStatement()) {
      statement.execute("BEGIN");
      Catalog catalog;
      try {
        if (!exists(statement)) {
          create(connection, statement, clock);
        }
        Migrations.upgrade(statement, number(statement, "SELECT max(version) FROM meta.format"));
        statement.execute(
            "DELETE FROM meta.objects"
                + " WHERE definition = '' AND id < (SELECT max(id) FROM meta.objects)");
        catalog = load(statement);
      } catch (SQLException | RuntimeException e) {
        rollBack(connection, e);
        throw e;
      }
      statement.execute("COMMIT");
      return catalog;
    } catch (SQLException e) {
      throw failure("read", e);
    }
  }

  /** The highest id that a committed object has ever had. */
  public static int highestId(Connection connection) {
    try (Statement statement = connection.createStatement()) {
      return number(statement, "SELECT max(id) FROM meta.objects");
    } catch (SQLException e) {
      throw failure("read", e);
    }
  }

  /** Writes an edit, which has been rebased, in the caller's transaction. */
  public static void save(Connection connection, CatalogEdit edit) {
    if (edit.isEmpty()) {
      return;
    }
    try (PreparedStatement insert =
            connection.prepareStatement("INSERT INTO meta.objects VALUES (?, ?)");
        PreparedStatement update =
            connection.prepareStatement("UPDATE meta.objects SET definition = ? WHERE id = ?")) {
      for (CatalogObject object : edit.added()) {
        insert.setInt(1, object.id());
        insert.setString(2, ObjectWriter.write(object));
        insert.executeUpdate();
      }
      for (CatalogObject object : edit.altered()) {
        replace(update, object, ObjectWriter.write(object));
      }
      for (CatalogObject object : edit.removed()) {
        replace(update, object, DROPPED);
      }
    } catch (SQLException e) {
      throw failure("written", e);
    }
  }

  private static void replace(PreparedStatement update, CatalogObject object, String definition)
      throws SQLException {
    update.setString(1, definition);
    update.setInt(2, object.id());
    // The engine's snapshot may be older than the object, or than its last change.
    try {
      if (update.executeUpdate() != 1) {
        throw CatalogEdit.conflict(object.name());
      }
    } catch (SQLException e) {
      if (String.valueOf(e.getMessage()).contains("Conflict on")) {
        throw CatalogEdit.conflict(object.name());
      }
      throw e;
    }
  }

  private static boolean exists(Statement statement) throws SQLException {
    String query =
        "SELECT count(*) FROM information_schema.tables WHERE table_catalog = current_database()"
            + " AND table_schema = 'meta' AND table_name = 'format'";
    return number(statement, query) > 0;
  }

  private static void create(Connection connection, Statement statement, Clock clock)
      throws SQLException {
    statement.execute("CREATE SCHEMA IF NOT EXISTS meta");
    statement.execute("CREATE TABLE meta.format (version INTEGER NOT NULL)");
    statement.execute("INSERT INTO meta.format VALUES (1)");
    statement.execute(
        "CREATE TABLE meta.objects (id INTEGER PRIMARY KEY, definition VARCHAR NOT NULL)");
    CatalogEdit edit =
        new CatalogEdit(new Catalog(List.of()), new AtomicInteger()::incrementAndGet, clock);
    for (String name : List.of(Database.MASTER, Database.DEFAULT)) {
      Header database = edit.newHeader(Header.NO_PARENT, name);
      edit.put(new Database(database, Collation.EXACT, Map.of()));
      edit.put(new Schema(edit.newHeader(database.id(), Schema.DEFAULT)));
    }
    save(connection, edit);
  }

  private static Catalog load(Statement statement) throws SQLException {
    List<CatalogObject> objects = new ArrayList<>();
    try (ResultSet rows =
        statement.executeQuery("SELECT id, definition FROM meta.objects WHERE definition <> ''")) {
      while (rows.next()) {
        objects.add(ObjectReader.read(rows.getInt(1), rows.getString(2)));
      }
    }
    return new Catalog(objects);
  }

  /** Uses a statement of its own, because the engine closes one that has failed. */
  private static void rollBack(Connection connection, Exception reason) {
    try (Statement statement = connection.createStatement()) {
      statement.execute("ROLLBACK");
    } catch (SQLException e) {
      reason.addSuppressed(e);
    }
  }

  private static int number(Statement statement, String query) throws SQLException {
    try (ResultSet rows = statement.executeQuery(query)) {
      return rows.next() ? rows.getInt(1) : 0;
    }
  }

  private static SluiceException failure(String verb, SQLException cause) {
    return new SluiceException(
        ErrorCode.DATA_FOLDER,
        "The catalog could not be %s. Check the data folder's disk and permissions."
            .formatted(verb),
        cause);
  }
}
