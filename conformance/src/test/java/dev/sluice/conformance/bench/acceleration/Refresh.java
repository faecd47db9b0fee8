package dev.sluice.conformance.bench.acceleration;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.conformance.tpch.ParquetPlacement;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.testing.Sql;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The dashboard's view over 100 files: its refresh when one more arrives, beside a rebuild. */
final class Refresh {
  private static final int FILES = 100;
  private static final String REBUILD = "ALTER MATERIALIZED VIEW daily REBUILD";

  /** Finds the view stale, and reads no row, so it takes no processor from the refresh. */
  private static final String TRIGGER =
      "SELECT COUNT(*) FROM lineitem WHERE l_shipdate < '1990-01-01'";

  private static final int MOST_POLLS = 600;

  private final Duel duel;
  private final Connection gateway;
  private final Path split;

  /** The last file, under a name that neither side reads, and under one that both do. */
  private final Path hidden;

  private final Path shown;

  Refresh(Duel duel, TpchFiles files) {
    this.duel = duel;
    gateway = duel.gateway();
    split = files.folder().resolve("split");
    hidden = split.resolve("lineitem/_waiting");
    shown = split.resolve("lineitem/" + FILES + ".parquet");
  }

  void run(int rounds) throws IOException, SQLException, InterruptedException {
    if (!Files.exists(split)) {
      splitLineitem();
    }
    ParquetPlacement.local(gateway, new TpchFiles(split)).place(TpchTable.LINE_ITEM, gateway);
    Sql.execute(
        duel.duckDb(),
        "CREATE OR REPLACE VIEW lineitem AS FROM read_parquet(%s)"
            .formatted(Sql.literal(split.resolve("lineitem/*.parquet"))));
    Sql.execute(gateway, Dashboard.VIEW, "SET RESULT_SET_CACHING OFF");
    List<Double> rebuilds = new ArrayList<>();
    List<Double> refreshes = new ArrayList<>();
    for (int round = 0; round <= rounds; round++) {
      if (Files.exists(shown)) {
        Files.move(shown, hidden);
      }
      Sql.execute(gateway, REBUILD);
      rebuilds.add(latest("command = " + Sql.literal(REBUILD)));
      Files.move(hidden, shown);
      Sql.execute(gateway, TRIGGER);
      awaitIncrementalRefresh();
      refreshes.add(latest("login_name = 'system'"));
    }
    Duel.Times check =
        duel.time(Dashboard.rollUp("l_shipdate", Dashboard.REVENUE, ""), 1, Dashboard.FROM_VIEW);
    double rebuild = Duel.median(rebuilds.subList(1, rebuilds.size()));
    double refresh = Duel.median(refreshes.subList(1, refreshes.size()));
    System.out.printf(
        Locale.ROOT,
        "| Refresh ms | Rebuild ms | Ratio | DuckDB, revenue by day, ms |%n|--:|--:|--:|--:|%n| %.0f | %.0f | %.3f | %.0f |%n",
        refresh,
        rebuild,
        refresh / rebuild,
        check.duckDb());
  }

  private void splitLineitem() throws IOException, SQLException {
    System.err.println("Splitting lineitem into " + split);
    // Written aside, so that an interrupted run leaves nothing that looks complete.
    Path partial = split.resolveSibling("split.partial");
    if (Files.exists(partial)) {
      MoreFiles.deleteRecursively(partial, RecursiveDeleteOption.ALLOW_INSECURE);
    }
    Path folder = Files.createDirectories(partial.resolve("lineitem"));
    long keys =
        (long) Duel.number(duel.duckDb(), "SELECT MAX(l_orderkey) FROM lineitem") / (FILES + 1) + 1;
    for (int file = 0; file <= FILES; file++) {
      Sql.execute(
          duel.duckDb(),
          "COPY (FROM lineitem WHERE l_orderkey >= %s AND l_orderkey < %s) TO %s"
              .formatted(
                  file * keys, (file + 1) * keys, Sql.literal(folder.resolve(file + ".parquet"))));
    }
    Files.move(partial, split);
  }

  private void awaitIncrementalRefresh() throws SQLException, InterruptedException {
    for (int poll = 0; poll < MOST_POLLS; poll++) {
      Thread.sleep(500);
      List<String> status =
          Sql.rows(
              gateway,
              "SELECT state, last_refresh FROM sys.materialized_views WHERE is_refreshing = 0");
      if (status.equals(List.of("FRESH|INCREMENTAL"))) {
        return;
      }
      if (!status.isEmpty()) {
        throw new IllegalStateException("The refresh left the view " + status);
      }
    }
    throw new IllegalStateException("The refresh did not end.");
  }

  private double latest(String condition) throws SQLException {
    return Duel.number(
        gateway,
        "SELECT TOP 1 total_elapsed_time FROM sys.dm_pdw_exec_requests WHERE %s ORDER BY CAST(SUBSTRING(request_id, 4, 20) AS int) DESC"
            .formatted(condition));
  }
}
