package dev.sluice.conformance.bench.acceleration;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ImmutableSet;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Sets;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.conformance.tpch.TpchQuery;
import dev.sluice.conformance.tpch.TpchSchema;
import dev.sluice.testing.Sql;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** How long queries take to plan with no views, and with 100 that cannot answer them. */
final class Planning {
  private static final int VIEWS = 100;
  private static final int RUNS = 200;
  private static final int WARMING_RUNS = 600;
  private static final List<TpchQuery> QUERIES = List.of(new TpchQuery(1), new TpchQuery(3));

  private record Setting(String name, List<String> views) {}

  private record Case(Setting setting, TpchQuery query) {}

  private final Connection gateway;
  private int labels;

  Planning(Connection gateway) {
    this.gateway = gateway;
  }

  void run(int rounds) throws SQLException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      Sql.execute(gateway, "CREATE TABLE " + table.getTableName() + TpchSchema.columns(table));
    }
    Sql.execute(gateway, "SET RESULT_SET_CACHING OFF");
    Setting none = new Setting("none", List.of());
    List<Setting> settings =
        List.of(
            none,
            new Setting("over part", overPart()),
            new Setting("over lineitem", overLineitem()));
    ListMultimap<Case, Double> times = ArrayListMultimap.create();
    for (int round = 0; round <= rounds; round++) {
      for (Setting setting : settings) {
        define(setting.views());
        for (TpchQuery query : QUERIES) {
          if (round == 0) {
            meanMilliseconds(query, WARMING_RUNS);
          } else {
            times.put(new Case(setting, query), meanMilliseconds(query, RUNS));
          }
        }
      }
    }
    System.out.println("\nplanning\n\n| Query | Views | Planning ms | Ratio |\n|---|---|--:|--:|");
    for (TpchQuery query : QUERIES) {
      double alone = Duel.median(times.get(new Case(none, query)));
      for (Setting setting : settings) {
        double time = Duel.median(times.get(new Case(setting, query)));
        System.out.printf(
            Locale.ROOT, "| %s | %s | %.3f | %.2f |%n", query, setting.name(), time, time / alone);
      }
    }
  }

  private static List<String> overPart() {
    return IntStream.range(0, VIEWS)
        .mapToObj(
            size ->
                "SELECT p_brand, COUNT(*) AS n FROM part WHERE p_size > "
                    + size
                    + " GROUP BY p_brand")
        .toList();
  }

  /** Each by another pair of columns. */
  private static List<String> overLineitem() {
    ImmutableSet<String> columns =
        TpchTable.LINE_ITEM.getColumns().stream()
            .map(TpchColumn::getColumnName)
            .collect(ImmutableSet.toImmutableSet());
    return Sets.combinations(columns, 2).stream()
        .limit(VIEWS)
        .map(keys -> String.join(", ", keys))
        .map("SELECT %s, SUM(l_quantity) AS quantity FROM lineitem GROUP BY %1$s"::formatted)
        .toList();
  }

  private void define(List<String> views) throws SQLException {
    List<String> script = new ArrayList<>();
    script.add(
        IntStream.range(0, VIEWS)
            .mapToObj(i -> "v" + i)
            .collect(joining(", ", "DROP VIEW IF EXISTS ", "")));
    for (int i = 0; i < views.size(); i++) {
      script.add("CREATE MATERIALIZED VIEW v" + i + " AS " + views.get(i));
    }
    Sql.execute(gateway, script.toArray(String[]::new));
    // Dropped views are freed in the background, which must not run beside the timed queries.
    Uninterruptibles.sleepUninterruptibly(Duration.ofSeconds(1));
  }

  /** From each request's start until its plan goes to the engine. */
  private double meanMilliseconds(TpchQuery query, int runs) throws SQLException {
    String label = Sql.literal("planning " + labels++);
    String sql = query.sql() + " OPTION (RECOMPILE, LABEL = " + label + ")";
    for (int run = 0; run < runs; run++) {
      Sql.rows(gateway, sql);
    }
    return Duel.number(
        gateway,
        "SELECT AVG(DATEDIFF(microsecond, start_time, end_compile_time) / 1e3) FROM sys.dm_pdw_exec_requests WHERE label = "
            + label);
  }
}
