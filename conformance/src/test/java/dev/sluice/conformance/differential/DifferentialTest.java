package dev.sluice.conformance.differential;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.MariaDb;
import dev.sluice.testing.Postgres;
import dev.sluice.type.Collation;

/** Against PostgreSQL, MariaDB and SQLite. */
class DifferentialTest extends DifferentialContract {
  private DatabaseServer postgres;
  private DatabaseServer mariaDb;

  @Override
  void startSources() throws Exception {
    postgres = Postgres.start();
    servers.push(postgres);
    mariaDb = MariaDb.start();
    servers.push(mariaDb);
    Copies.fill(postgres, mariaDb, SEED);
  }

  @Override
  Copies newCopies(Collation collation) throws Exception {
    return Copies.inDatabases(postgres, mariaDb, SEED, collation);
  }

  @Override
  int queriesInFullRun() {
    return 20_000;
  }
}
