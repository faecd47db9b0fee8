package dev.sluice.conformance.bench.acceleration;

import com.google.common.collect.ImmutableMap;
import dev.sluice.conformance.tpch.ParquetPlacement;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.testing.Sql;
import io.trino.tpch.TpchTable;
import java.sql.SQLException;
import java.util.Map;

/** Ten roll-ups of lineitem that one view answers, with the result cache off. */
final class Dashboard {
  static final String FROM_VIEW = "materialized_view = 'dbo.daily'";
  static final String REVENUE = "SUM(l_extendedprice * (1 - l_discount))";
  static final String VIEW =
      """
      CREATE MATERIALIZED VIEW daily AS
      SELECT l_shipdate, l_returnflag, l_linestatus, l_shipmode,
             SUM(l_quantity) AS quantity, %s AS revenue, MAX(l_extendedprice) AS dearest
      FROM lineitem GROUP BY l_shipdate, l_returnflag, l_linestatus, l_shipmode
      """
          .formatted(REVENUE);

  private static final String MONTH = "YEAR(l_shipdate), MONTH(l_shipdate)";
  private static final ImmutableMap<String, String> QUERIES =
      ImmutableMap.of(
          "Total",
          "SELECT COUNT(*), " + REVENUE + " FROM lineitem",
          "By mode",
          rollUp("l_shipmode", REVENUE, ""),
          "By flag and status",
          rollUp("l_returnflag, l_linestatus", "COUNT(*), SUM(l_quantity)", ""),
          "By year",
          rollUp("YEAR(l_shipdate)", REVENUE, ""),
          "By month",
          rollUp(MONTH, "SUM(l_quantity)", ""),
          "Days of one month",
          rollUp("l_shipdate", REVENUE, "WHERE l_shipdate BETWEEN '1997-03-01' AND '1997-03-31'"),
          "Returns by month",
          rollUp(MONTH, "COUNT(*)", "WHERE l_returnflag = 'R'"),
          "Dearest by air",
          rollUp("l_linestatus", "MAX(l_extendedprice)", "WHERE l_shipmode IN ('AIR', 'REG AIR')"),
          "Average",
          rollUp("l_shipmode, YEAR(l_shipdate)", "AVG(l_quantity)", ""),
          "Joined to a calendar",
          rollUp("fiscal_year", REVENUE, "JOIN calendar ON calendar_day = l_shipdate"));

  private Dashboard() {}

  static void run(Duel duel, TpchFiles files, int rounds) throws SQLException {
    ParquetPlacement.local(duel.gateway(), files).place(TpchTable.LINE_ITEM, duel.gateway());
    String calendar = Sql.literal(files.folder().resolve("calendar.parquet"));
    Sql.execute(
        duel.duckDb(),
        """
        COPY (SELECT d::date AS calendar_day, year(d + INTERVAL 6 MONTH)::int AS fiscal_year
              FROM range(DATE '1992-01-01', DATE '1999-01-01', INTERVAL 1 DAY) days(d)) TO
        """
            + calendar,
        "CREATE VIEW calendar AS FROM read_parquet(" + calendar + ")");
    Sql.execute(
        duel.gateway(),
        """
        CREATE EXTERNAL TABLE calendar (calendar_day date, fiscal_year int)
        WITH (LOCATION = 'calendar.parquet', DATA_SOURCE = local_lake, FILE_FORMAT = local_lake_parquet)
        """,
        VIEW,
        "SET RESULT_SET_CACHING OFF");
    System.out.println(Duel.HEADER);
    Duel.Times all = new Duel.Times(0, 0);
    for (Map.Entry<String, String> query : QUERIES.entrySet()) {
      Duel.Times times = duel.time(query.getValue(), rounds, FROM_VIEW);
      times.print(query.getKey());
      all = all.plus(times);
    }
    all.print("All ten");
  }

  static String rollUp(String keys, String totals, String clauses) {
    return "SELECT %s, %s FROM lineitem %s GROUP BY %1$s ORDER BY %1$s"
        .formatted(keys, totals, clauses);
  }
}
