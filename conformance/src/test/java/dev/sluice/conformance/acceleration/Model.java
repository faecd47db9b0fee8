package dev.sluice.conformance.acceleration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tables and views in a gateway, what they must hold, and the steps that change and query them. */
final class Model {
  private static final int MOST_VIEWS = 10;
  private static final int MOST_POLLS = 6000;

  /** A query, or a view's definition. It follows the table's name through swaps. */
  private record Query(Shape shape, String table) {
    String sql() {
      return shape.sql(table);
    }
  }

  private final Sessions sessions;
  private final Dice dice;
  private final ExecutorService threads;
  private final Map<String, Table> tables = new TreeMap<>();
  private final Map<String, Query> views = new TreeMap<>();
  private final Map<String, Integer> regions = new TreeMap<>();
  private int viewsMade;
  private long incrementalRefreshes;

  /** Steps dwell on one query and its table, or no cache would be asked twice. */
  private Query focus = new Query(Shape.TOTAL, "t0");

  Model(Sessions sessions, Dice dice, ExecutorService threads) {
    this.sessions = sessions;
    this.dice = dice;
    this.threads = threads;
  }

  void create(List<Place> places, Path scratch) throws IOException, SQLException {
    sessions.run(
        """
        CREATE EXTERNAL FILE FORMAT delta WITH (FORMAT_TYPE = DELTA);
        CREATE TABLE regions (part varchar(5), region int)
        """);
    for (String part : Row.PARTS) {
      sessions.run("INSERT regions VALUES ('" + part + "', 0)");
      regions.put(part, 0);
    }
    for (Place place : places) {
      for (Format format : Format.values()) {
        add(new FileTable(place, format, scratch, dice, sessions::run));
      }
      add(new DeltaTable(place, scratch, dice, sessions::run));
      add(new LocalTable(dice, sessions::run));
    }
  }

  void step() throws Exception {
    if (dice.percent(12)) {
      focus = new Query(anyShape(), dice.pick(tables.keySet()));
    } else if (dice.percent(30)) {
      focus = new Query(anyShape(), focus.table());
    }
    int choice = dice.below(100);
    if (choice < 55) {
      check(focus.sql(), focus, dice.pick(sessions.readers()));
    } else if (choice < 62 && !views.isEmpty()) {
      checkView(nearbyView(), dice.pick(sessions.readers()));
    } else if (choice < 65 && !views.isEmpty()) {
      growUnderView(nearbyView());
    } else if (choice < 72) {
      changeWhileQuerying();
    } else {
      change();
    }
  }

  long incrementalRefreshes() {
    return incrementalRefreshes;
  }

  private void check(String sql, Query meaning, Connection session) throws SQLException {
    Answer expected = expected(meaning);
    assertThat(Answer.of(session, sql)).as("%s, with the views %s", sql, views).isEqualTo(expected);
    assertThat(Answer.of(sessions.plain(), sql)).as("%s, unaccelerated", sql).isEqualTo(expected);
  }

  private void checkView(String name, Connection session) throws SQLException {
    check("SELECT * FROM " + name, views.get(name), session);
  }

  /** Other steps leave refreshes to race with them. This one waits, to see how one was done. */
  private void growUnderView(String name) throws Exception {
    String table = views.get(name).table();
    checkView(name, sessions.withoutResultCache());
    String before = awaitRefresh(name);
    tables.get(table).grow(table);
    checkView(name, sessions.withoutResultCache());
    String after = awaitRefresh(name);
    checkView(name, sessions.withoutResultCache());
    if (after.startsWith("INCREMENTAL") && !after.equals(before)) {
      incrementalRefreshes++;
    }
  }

  private String awaitRefresh(String view) throws SQLException, InterruptedException {
    String query =
        "SELECT last_refresh, built_at FROM sys.materialized_views WHERE is_refreshing = 0 AND name = "
            + Sql.literal(view);
    for (int poll = 0; poll < MOST_POLLS; poll++) {
      List<String> rows = Sql.rows(sessions.plain(), query);
      if (!rows.isEmpty()) {
        return rows.get(0);
      }
      Thread.sleep(10);
    }
    throw new AssertionError(view + " never stopped refreshing");
  }

  private void changeWhileQuerying() throws Exception {
    Query query = focus;
    Answer before = expected(query);
    AtomicBoolean changed = new AtomicBoolean();
    List<Future<List<Answer>>> readers =
        sessions.readers().stream()
            .map(session -> threads.submit(askUntil(changed, session, query)))
            .toList();
    try {
      change();
    } finally {
      changed.set(true);
    }
    Answer after = expected(query);
    for (Future<List<Answer>> reader : readers) {
      assertThat(reader.get())
          .as("%s, during a change, with the views %s", query.sql(), views)
          .isSubsetOf(before, after, Answer.FILE_CHANGED)
          .endsWith(after);
    }
  }

  /** The last answer is to a query that began after the change. */
  private static Callable<List<Answer>> askUntil(
      AtomicBoolean changed, Connection session, Query query) {
    return () -> {
      List<Answer> answers = new ArrayList<>();
      while (!changed.get()) {
        answers.add(Answer.of(session, query.sql()));
      }
      answers.add(Answer.of(session, query.sql()));
      return answers;
    };
  }

  private void change() throws IOException, SQLException {
    int choice = dice.below(100);
    if (choice < 65) {
      tables.get(focus.table()).change(focus.table());
    } else if (choice < 70) {
      moveToRegion(dice.part(), dice.below(3));
    } else if (choice < 75) {
      swap(focus.table(), dice.pick(tables.keySet()));
    } else if (views.isEmpty() || (choice < 90 && views.size() < MOST_VIEWS)) {
      createView();
    } else if (choice < 92) {
      String name = dice.pick(views.keySet());
      sessions.run("DROP VIEW " + name);
      views.remove(name);
    } else if (choice < 95) {
      sessions.run("ALTER MATERIALIZED VIEW " + nearbyView() + " DISABLE");
    } else {
      String name = nearbyView();
      build("ALTER MATERIALIZED VIEW " + name + " REBUILD", views.get(name));
    }
  }

  private void moveToRegion(String part, int region) throws SQLException {
    sessions.run("UPDATE regions SET region = %s WHERE part = '%s'".formatted(region, part));
    regions.put(part, region);
  }

  private void swap(String first, String second) throws SQLException {
    if (!first.equals(second)) {
      sessions.run(
          "BEGIN TRAN; RENAME OBJECT %1$s TO spare; RENAME OBJECT %2$s TO %1$s; RENAME OBJECT spare TO %2$s; COMMIT"
              .formatted(first, second));
      tables.put(first, tables.put(second, tables.get(first)));
    }
  }

  private void createView() throws SQLException {
    String name = "v" + viewsMade++;
    Query query = new Query(dice.percent(40) ? Shape.BY_PART : focus.shape(), focus.table());
    build("CREATE MATERIALIZED VIEW " + name + " AS " + query.sql(), query);
    if (!expected(query).equals(Answer.TOO_MANY_REJECTS)) {
      views.put(name, query);
    }
  }

  /** A build fails just when the view's query would. */
  private void build(String statement, Query query) throws SQLException {
    try {
      sessions.run(statement);
      assertThat(expected(query)).as(statement).isNotEqualTo(Answer.TOO_MANY_REJECTS);
    } catch (SQLException e) {
      assertThat(Answer.of(e)).as(statement).isEqualTo(expected(query));
    }
  }

  /** One over the table in focus, if there is one. */
  private String nearbyView() {
    List<String> near =
        views.keySet().stream()
            .filter(name -> views.get(name).table().equals(focus.table()))
            .toList();
    return dice.pick(near.isEmpty() ? views.keySet() : near);
  }

  private Answer expected(Query query) {
    return query.shape().answer(tables.get(query.table()), regions);
  }

  private Shape anyShape() {
    return dice.pick(List.of(Shape.values()));
  }

  private void add(Table table) throws IOException, SQLException {
    String name = "t" + tables.size();
    table.create(name);
    tables.put(name, table);
  }
}
