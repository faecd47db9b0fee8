package dev.sluice.conformance.acceleration;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A table that the gateway stores. */
final class LocalTable implements Table {
  private final Dice dice;
  private final Scripts scripts;
  private final List<Row> rows = new ArrayList<>();
  private boolean hasNote;

  LocalTable(Dice dice, Scripts scripts) {
    this.dice = dice;
    this.scripts = scripts;
  }

  @Override
  public void create(String name) throws SQLException {
    scripts.run("CREATE TABLE " + name + " " + Row.COLUMNS);
    grow(name);
  }

  @Override
  public Stream<Row> rows() {
    return rows.stream();
  }

  @Override
  public void grow(String name) throws SQLException {
    Row row = new Row(dice.id(), dice.part());
    scripts.run("INSERT %s (id, part) VALUES (%s, '%s')".formatted(name, row.id(), row.part()));
    rows.add(row);
  }

  @Override
  public void change(String name) throws SQLException {
    String part = dice.part();
    switch (dice.below(12)) {
      case 0, 1 -> {
        scripts.run("UPDATE %s SET id = 109 - id WHERE part = '%s'".formatted(name, part));
        rows.replaceAll(row -> row.part().equals(part) ? new Row(109 - row.id(), part) : row);
      }
      case 2 -> {
        scripts.run("DELETE %s WHERE part = '%s'".formatted(name, part));
        rows.removeIf(row -> row.part().equals(part));
      }
      case 3 -> {
        scripts.run("TRUNCATE TABLE " + name);
        rows.clear();
      }
      // What the transaction reads of its own writes must reach nobody else.
      case 4 ->
          scripts.run(
              "BEGIN TRAN; UPDATE %s SET id = 0; %s; ROLLBACK"
                  .formatted(name, Shape.TOTAL.sql(name)));
      case 5 -> {
        scripts.run("ALTER TABLE " + name + (hasNote ? " DROP COLUMN note" : " ADD note int"));
        hasNote = !hasNote;
      }
      default -> grow(name);
    }
  }
}
