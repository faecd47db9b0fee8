package dev.sluice.engine;

import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.type.TSqlTypeFactory;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.calcite.rel.RelNode;

/**
 * How materialized views are kept: the rows in tables that never change once written, and beside
 * them a description of each view's build. All of it follows the connection's transaction.
 */
public final class ViewTables {
  private final EngineConnection connection;

  public ViewTables(EngineConnection connection) {
    this.connection = connection;
  }

  static String name(UUID part) {
    return "views.p" + part.toString().replace("-", "");
  }

  /** Stores a placed plan's rows, and returns how many. */
  public long createPart(UUID part, RelNode rows) {
    connection.execute(
        "CREATE TABLE %s (%s)"
            .formatted(
                name(part),
                StoredTables.declarations(TSqlTypeFactory.columnTypes(rows.getRowType()))));
    return connection.execute(rows, query -> "INSERT INTO " + name(part) + " " + query);
  }

  public void dropPart(UUID part) {
    connection.execute("DROP TABLE " + name(part));
  }

  /** The id of each view's build, by the view's id. */
  public Map<Integer, UUID> buildIds() {
    return connection.ids("SELECT view_id, build_id FROM meta.view_builds");
  }

  public Optional<String> description(int viewId) {
    return connection.text("SELECT description FROM meta.view_builds WHERE view_id = " + viewId);
  }

  public void describe(int viewId, UUID buildId, String description) {
    connection.execute(
        "INSERT INTO meta.view_builds VALUES (%s, '%s', %s)"
            .formatted(viewId, buildId, EngineSql.string(description)));
  }

  public void forget(int viewId) {
    connection.execute("DELETE FROM meta.view_builds WHERE view_id = " + viewId);
  }
}
