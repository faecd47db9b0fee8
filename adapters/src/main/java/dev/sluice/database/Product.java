package dev.sluice.database;

/** The kinds of database whose SQL differs in ways that matter. */
public enum Product {
  POSTGRESQL,
  MYSQL,
  MARIADB,
  SQL_SERVER,
  SQLITE,
  TRINO,
  /** Reached through a plugin's driver. It is sent plain column lists only. */
  OTHER
}
