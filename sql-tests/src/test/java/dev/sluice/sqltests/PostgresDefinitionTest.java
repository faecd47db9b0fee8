package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Postgres;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class PostgresDefinitionTest extends ServerDefinitionContract {
  @Override
  void startSource() {
    server = Postgres.start();
  }

  @Override
  String schemaLocation() {
    return DatabaseServer.DATABASE + ".public";
  }

  @Override
  String quote(String name) {
    return '"' + name + '"';
  }

  @Test
  void columnsThatDifferOnlyInCaseMustBeSpelledExactly() throws SQLException {
    inSource("CREATE TABLE pair (ab int, \"AB\" int)", "INSERT INTO pair VALUES (1, 2)");
    try {
      assertThat(mount()).singleElement().asString().contains("pair is not mounted", "ab and AB");
      assertFails(table("p", "pair"), "differ only in case");
      assertFails(table("p (Ab int)", "pair"), "Spell it as one of: ab, AB");
      execute(table("p (AB int)", "pair"));
      assertThat(rows("SELECT ab FROM p")).containsExactly("2");
    } finally {
      inSource("DROP TABLE pair");
    }
  }
}
