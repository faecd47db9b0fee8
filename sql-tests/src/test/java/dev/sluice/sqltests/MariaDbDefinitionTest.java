package dev.sluice.sqltests;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.MariaDb;

class MariaDbDefinitionTest extends ServerDefinitionContract {
  @Override
  void startSource() {
    server = MariaDb.start();
  }

  @Override
  String schemaLocation() {
    return DatabaseServer.DATABASE;
  }

  @Override
  String quote(String name) {
    return '`' + name + '`';
  }
}
