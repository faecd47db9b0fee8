package dev.sluice.transaction;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Schema;
import dev.sluice.engine.Engine;
import dev.sluice.engine.EngineConnection;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TemporaryTablesTest {
  @TempDir Path folder;

  @Test
  void goWithTheirSessionOrAtTheNextStart() throws SQLException {
    try (Engine engine =
        Engine.open(
            new Engine.Settings(folder.resolve("test.db"), folder, List.of(), 1L << 28, 0, 0))) {
      Transactions transactions = new Transactions(engine, Clock.systemUTC(), folder);
      create(transactions, "#closed");
      create(transactions, "#crashed");

      transactions.dropTemporaryTables("#closed");
      assertThat(transactions.catalog().findTemporarySchema("#crashed")).isPresent();
      assertThat(storedTables(engine)).isOne();

      Catalog restarted = new Transactions(engine, Clock.systemUTC(), folder).catalog();
      assertThat(restarted.all(Schema.class)).noneMatch(Schema::isTemporary);
      assertThat(storedTables(engine)).isZero();
    }
  }

  private static void create(Transactions transactions, String schemaName) {
    Transaction transaction = transactions.begin();
    transaction.define(
        edit -> {
          Schema schema =
              new Schema(
                  edit.newHeader(
                      edit.current().findDatabase(Database.MASTER).orElseThrow().id(), schemaName));
          edit.put(schema);
          edit.put(
              new LocalTable(
                  edit.newHeader(schema.id(), "#t"),
                  List.of(new Column("n", DataType.INT, true)),
                  Map.of()));
          return schema;
        });
    transaction.commit();
  }

  private static int storedTables(Engine engine) throws SQLException {
    try (EngineConnection connection = engine.connect();
        Statement statement = connection.jdbc().createStatement();
        ResultSet rows =
            statement.executeQuery(
                "SELECT count(*) FROM information_schema.tables WHERE table_schema = 'data'")) {
      assertThat(rows.next()).isTrue();
      return rows.getInt(1);
    }
  }
}
