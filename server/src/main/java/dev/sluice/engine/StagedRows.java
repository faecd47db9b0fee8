package dev.sluice.engine;

import static java.util.stream.Collectors.joining;

import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.ast.Modification.Effect;
import java.math.BigInteger;
import java.util.Optional;

/**
 * The rows of a change, set aside before any is applied. So the statement never reads its own
 * writes, and its rows can be counted, numbered and tested.
 */
public final class StagedRows {
  private static final String STAGED = StoredTables.STAGED;

  private final EngineConnection connection;
  private final TableChange change;
  private final String table;

  /** Runs the change's placed plan. */
  public StagedRows(EngineConnection connection, TableChange change) {
    this.connection = connection;
    this.change = change;
    this.table = StoredTables.name(change.table());
    if (!change.onlyInserts()) {
      // A checkpoint renumbers rows, unless a transaction has begun to change some.
      connection.execute("DELETE FROM " + table + " WHERE false");
    }
    connection.execute(
        "CREATE OR REPLACE TEMPORARY TABLE staged (%s%s)"
            .formatted(
                StoredTables.declarations(change.table()),
                change.onlyInserts() ? "" : ", target BIGINT, effect INTEGER"));
    connection.execute(change.rows(), query -> "INSERT INTO " + STAGED + " " + query);
  }

  public boolean repeatsRow() {
    return number("count(target) - count(DISTINCT target)", "").orElseThrow().signum() > 0;
  }

  public long insertCount() {
    return number("count(*)", where(Effect.INSERT)).orElseThrow().longValueExact();
  }

  /** The highest or lowest value of an integer column among the rows to insert. */
  public Optional<BigInteger> extreme(int column, boolean highest) {
    return number(
        (highest ? "max(" : "min(") + StoredTables.column(column) + ")", where(Effect.INSERT));
  }

  /** Numbers the rows to insert, in the order in which the plan gave them. */
  public void numberRows(int column, BigInteger first, long step) {
    connection.execute(
        ("UPDATE %1$s SET %2$s = CAST(%3$s AS HUGEINT) + CAST(%4$s AS HUGEINT) * (n.place - 1)"
                + " FROM (SELECT rowid AS id, row_number() OVER (ORDER BY rowid) AS place FROM %1$s%5$s) AS n"
                + " WHERE staged.rowid = n.id")
            .formatted(STAGED, StoredTables.column(column), first, step, where(Effect.INSERT)));
  }

  /** Changes the table, and returns in how many rows. Only the written ones then stay staged. */
  public long apply() {
    long count = 0;
    if (change.effects().contains(Effect.DELETE)) {
      count +=
          connection.execute(
              "DELETE FROM %s WHERE rowid IN (SELECT target FROM %s%s)"
                  .formatted(table, STAGED, where(Effect.DELETE)));
      if (!change.violations().isEmpty()) {
        connection.execute("DELETE FROM " + STAGED + where(Effect.DELETE));
      }
    }
    if (change.effects().contains(Effect.UPDATE)) {
      String assignments =
          change.updatedColumns().stream()
              .map(StoredTables::column)
              .map(name -> name + " = s." + name)
              .collect(joining(", "));
      count +=
          connection.execute(
              "UPDATE %s AS t SET %s FROM %s AS s%s AND t.rowid = s.target"
                  .formatted(table, assignments, STAGED, where(Effect.UPDATE)));
    }
    if (change.effects().contains(Effect.INSERT)) {
      String columns = change.onlyInserts() ? "*" : "* EXCLUDE (target, effect)";
      count +=
          connection.execute(
              StoredTables.insert(
                  change.table(), "SELECT " + columns + " FROM " + STAGED + where(Effect.INSERT)));
    }
    return count;
  }

  public void discard() {
    connection.execute("DROP TABLE " + STAGED);
  }

  private String where(Effect effect) {
    return change.onlyInserts() ? "" : " WHERE effect = " + effect.code();
  }

  private Optional<BigInteger> number(String aggregate, String where) {
    return connection
        .text("SELECT CAST(" + aggregate + " AS VARCHAR) FROM " + STAGED + where)
        .map(BigInteger::new);
  }
}
