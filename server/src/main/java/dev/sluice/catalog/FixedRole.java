package dev.sluice.catalog;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The roles that are built in: sysadmin on the server, and the others in every database. They are
 * not catalog objects, but stored objects hold their ids, which therefore never change.
 */
public enum FixedRole {
  SYSADMIN(-20),
  /** Every user of a database is a member. */
  PUBLIC(-21),
  DB_OWNER(-22),
  DB_SECURITYADMIN(-23),
  DB_DDLADMIN(-24),
  DB_DATAREADER(-25),
  DB_DATAWRITER(-26);

  private final int id;

  FixedRole(int id) {
    this.id = id;
  }

  public int id() {
    return id;
  }

  public String sql() {
    return name().toLowerCase(Locale.ROOT);
  }

  public static Stream<FixedRole> ofDatabase() {
    return Stream.of(values()).filter(role -> role != SYSADMIN);
  }

  /** A database's role, by its name in any case. */
  public static Optional<FixedRole> named(String name) {
    return ofDatabase().filter(role -> role.sql().equals(name.toLowerCase(Locale.ROOT))).findAny();
  }

  public static Optional<FixedRole> withId(int id) {
    return Stream.of(values()).filter(role -> role.id == id).findAny();
  }
}
