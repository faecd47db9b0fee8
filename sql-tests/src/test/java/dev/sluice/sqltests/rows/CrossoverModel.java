package dev.sluice.sqltests.rows;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.summingInt;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Changes data, roles, lookups, context and policies by a seed, and knows what each user may see.
 */
final class CrossoverModel {
  private static final List<String> TABLES =
      List.of("model_local", "model_parquet", "model_csv", "model_pg");
  private static final List<String> USERS = List.of("ana", "ben");
  private static final List<String> REGIONS = List.of("north", "south", "west");
  private static final String COLUMNS =
      "(id int, owner varchar(9), region varchar(9), tenant int, amount int)";

  private enum Rule {
    OWNER("sec.own(owner)"),
    REGION("sec.regions(region)"),
    TENANT("sec.tenant(tenant)");

    private final String call;

    Rule(String call) {
      this.call = call;
    }
  }

  private record Row(int id, String owner, String region, int tenant, int amount) {
    String values() {
      return "(%s, '%s', '%s', %s, %s)".formatted(id, owner, region, tenant, amount);
    }
  }

  private final Random random;
  private final Connection admin;
  private final Map<String, Connection> sessions;
  private final Postgres postgres;
  private final Path lake;
  private final Map<String, List<Row>> rows = new HashMap<>();
  private final Map<String, Rule> rules = new HashMap<>();
  private final Map<String, Integer> tenants = new HashMap<>();
  private final Set<String> auditors = new HashSet<>();
  private final Set<List<String>> regions = new HashSet<>();
  private int ids;

  CrossoverModel(
      long seed, Connection admin, Connection ana, Connection ben, Postgres postgres, Path lake)
      throws IOException, SQLException {
    this.random = new Random(seed);
    this.admin = admin;
    this.sessions = Map.of("ana", ana, "ben", ben);
    this.postgres = postgres;
    this.lake = lake;
    postgres.execute("CREATE TABLE model " + COLUMNS);
    Sql.execute(
        admin,
        """
        CREATE TABLE model_local %1$s;
        CREATE EXTERNAL TABLE model_parquet %1$s WITH (LOCATION = 'model_parquet', DATA_SOURCE = lake, FILE_FORMAT = parquet);
        CREATE EXTERNAL TABLE model_csv %1$s WITH (LOCATION = 'model_csv', DATA_SOURCE = lake, FILE_FORMAT = csv);
        CREATE EXTERNAL TABLE model_pg %1$s WITH (LOCATION = 'test.public.model', DATA_SOURCE = pg);
        CREATE TABLE sec.region_access (reader varchar(9), region varchar(9));
        CREATE FUNCTION sec.regions(@region varchar(9)) RETURNS TABLE WITH SCHEMABINDING AS RETURN
          SELECT 1 AS ok WHERE @region IN (SELECT region FROM sec.region_access WHERE reader = SUSER_SNAME());
        CREATE FUNCTION sec.tenant(@tenant int) RETURNS TABLE AS RETURN
          SELECT 1 AS ok WHERE @tenant = CAST(SESSION_CONTEXT(N'tenant') AS int);
        CREATE SECURITY POLICY model
        """
            .formatted(COLUMNS));
    for (String table : TABLES) {
      rows.put(table, new ArrayList<>());
      addRows(table, 8);
      setRule(table, "ADD", Rule.values()[rules.size() % 3]);
      Sql.execute(
          admin,
          "CREATE MATERIALIZED VIEW %1$s_fine AS SELECT owner, region, tenant, SUM(amount) AS total FROM %1$s GROUP BY owner, region, tenant"
              .formatted(table),
          "CREATE MATERIALIZED VIEW %1$s_coarse AS SELECT region, SUM(amount) AS total FROM %1$s GROUP BY region"
              .formatted(table));
    }
    for (String user : USERS) {
      setTenant(user, USERS.indexOf(user));
      toggleRegion(user, REGIONS.get(USERS.indexOf(user)));
    }
  }

  /** Both users send the same text before and after one change, which gives caches every chance. */
  void step() throws IOException, SQLException {
    String table = pick(TABLES);
    int form = random.nextInt(4);
    check(table, form);
    String user = pick(USERS);
    switch (random.nextInt(6)) {
      case 0 -> addRows(table, 2);
      case 1 -> setRule(table, "ALTER", pick(List.of(Rule.values())));
      case 2 -> setTenant(user, random.nextInt(3));
      case 3 -> toggleRegion(user, pick(REGIONS));
      case 4 ->
          Sql.execute(
              admin,
              "ALTER ROLE auditors %s MEMBER %s"
                  .formatted(toggle(auditors, user) ? "ADD" : "DROP", user));
      default -> Sql.execute(admin, "ALTER MATERIALIZED VIEW %s_fine REBUILD".formatted(table));
    }
    check(table, form);
  }

  private void check(String table, int form) throws SQLException {
    for (String user : USERS) {
      List<Row> visible = rows.get(table).stream().filter(row -> sees(user, table, row)).toList();
      int hidden =
          rows.get(table).stream()
              .filter(row -> !visible.contains(row))
              .mapToInt(Row::id)
              .max()
              .orElse(0);
      String query =
          switch (form) {
            case 0 -> "SELECT region, SUM(amount) FROM %s GROUP BY region".formatted(table);
            case 1 -> "SELECT region, total FROM %s_coarse".formatted(table);
            case 2 -> "SELECT id, owner FROM " + table;
            default ->
                "SELECT id, owner FROM %s WHERE 10 / (id - %s) < 99".formatted(table, hidden);
          };
      Stream<String> expected =
          form < 2
              ? visible.stream()
                  .collect(groupingBy(Row::region, summingInt(Row::amount)))
                  .entrySet()
                  .stream()
                  .map(total -> total.getKey() + "|" + total.getValue())
              : visible.stream().map(row -> row.id() + "|" + row.owner());
      assertThat(Sql.rows(sessions.get(user), query))
          .as("%s under %s: %s", user, rules.get(table), query)
          .containsExactlyInAnyOrderElementsOf(expected.toList());
    }
  }

  private boolean sees(String user, String table, Row row) {
    return switch (rules.get(table)) {
      case OWNER -> row.owner().equals(user) || auditors.contains(user);
      case REGION -> regions.contains(List.of(user, row.region()));
      case TENANT -> tenants.get(user) == row.tenant();
    };
  }

  private void addRows(String table, int count) throws IOException, SQLException {
    List<Row> added =
        Stream.generate(
                () ->
                    new Row(
                        ++ids, pick(USERS), pick(REGIONS), random.nextInt(3), random.nextInt(1000)))
            .limit(count)
            .toList();
    rows.get(table).addAll(added);
    String values = "VALUES " + added.stream().map(Row::values).collect(joining(", "));
    Path folder = Files.createDirectories(lake.resolve(table));
    switch (table) {
      case "model_local" -> Sql.execute(admin, "INSERT model_local " + values);
      case "model_parquet" ->
          ParquetFixture.write(
              folder.resolve(ids + ".parquet"),
              "SELECT * FROM (%s) v(id, owner, region, tenant, amount)".formatted(values));
      case "model_csv" ->
          Files.write(
              folder.resolve(ids + ".csv"),
              added.stream().map(row -> row.values().replaceAll("[()' ]", "")).toList());
      default -> {
        postgres.execute("INSERT INTO model " + values);
        // A database has no version, but a new definition ends what was kept under the old one.
        Sql.execute(
            admin, "ALTER EXTERNAL TABLE model_pg SET MAX_STALENESS = '%s hours'".formatted(ids));
      }
    }
  }

  private void setRule(String table, String verb, Rule rule) throws SQLException {
    rules.put(table, rule);
    Sql.execute(
        admin,
        "ALTER SECURITY POLICY model %s FILTER PREDICATE %s ON %s"
            .formatted(verb, rule.call, table));
  }

  private void setTenant(String user, int tenant) throws SQLException {
    tenants.put(user, tenant);
    Sql.execute(sessions.get(user), "EXEC sp_set_session_context 'tenant', " + tenant);
  }

  private void toggleRegion(String user, String region) throws SQLException {
    Sql.execute(
        admin,
        toggle(regions, List.of(user, region))
            ? "INSERT sec.region_access VALUES ('%s', '%s')".formatted(user, region)
            : "DELETE sec.region_access WHERE reader = '%s' AND region = '%s'"
                .formatted(user, region));
  }

  /** Whether the set now holds it. */
  private static <T> boolean toggle(Set<T> set, T element) {
    return !set.remove(element) && set.add(element);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
