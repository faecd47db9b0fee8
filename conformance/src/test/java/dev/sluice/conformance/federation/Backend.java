package dev.sluice.conformance.federation;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.MariaDb;
import dev.sluice.testing.Postgres;

/** What these tests must say differently to each database. */
enum Backend {
  POSTGRESQL,
  MARIADB;

  DatabaseServer start() {
    return this == POSTGRESQL ? Postgres.start() : MariaDb.start();
  }

  /** A FROM item whose column {@code seq} counts from 1, and that nothing has to store. */
  String series(long rows) {
    return this == POSTGRESQL
        ? "(SELECT generate_series(1, " + rows + "::bigint) AS seq) series"
        : "seq_1_to_" + rows;
  }

  /** A query that gives its one row after ten minutes. */
  String sleep() {
    return this == POSTGRESQL ? "SELECT 1 AS id FROM pg_sleep(600)" : "SELECT SLEEP(600) AS id";
  }

  /** Counts other sessions' unfinished statements that mention a table. */
  String statementsOn(String table) {
    String others =
        this == POSTGRESQL
            ? "pg_stat_activity WHERE pid <> pg_backend_pid() AND state <> 'idle' AND query"
            : "information_schema.PROCESSLIST WHERE id <> CONNECTION_ID() AND info";
    return "SELECT COUNT(*) FROM " + others + " LIKE '%" + table + "%'";
  }

  /** Counts the sessions that are inside {@link #sleep}. */
  String sleepers() {
    return this == POSTGRESQL
        ? "SELECT COUNT(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'"
        : "SELECT COUNT(*) FROM information_schema.PROCESSLIST WHERE state = 'User sleep'";
  }
}
