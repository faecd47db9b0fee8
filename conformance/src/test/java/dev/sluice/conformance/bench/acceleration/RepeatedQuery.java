package dev.sluice.conformance.bench.acceleration;

import dev.sluice.conformance.tpch.Answer;
import dev.sluice.conformance.tpch.ParquetPlacement;
import dev.sluice.conformance.tpch.TpchFiles;
import dev.sluice.conformance.tpch.TpchQuery;
import io.trino.tpch.TpchTable;
import java.sql.SQLException;

/** TPC-H's Q1 from the result cache, before and after the JVMs have compiled that path. */
final class RepeatedQuery {
  private static final String HIT = "result_cache_hit = 1";
  private static final int WARMING_HITS = 1000;

  /** A hit is so short that its median needs more runs. */
  private static final int RUNS_PER_ROUND = 5;

  private RepeatedQuery() {}

  static void run(Duel duel, TpchFiles files, int rounds) throws SQLException {
    ParquetPlacement.local(duel.gateway(), files).place(TpchTable.LINE_ITEM, duel.gateway());
    String query = new TpchQuery(1).sql();
    System.out.println(Duel.HEADER);
    duel.time(query, rounds * RUNS_PER_ROUND, HIT).print("Q1, first hits");
    for (int hit = 0; hit < WARMING_HITS; hit++) {
      Answer.of(duel.gateway(), query);
    }
    duel.time(query, rounds * RUNS_PER_ROUND, HIT).print("Q1, after " + WARMING_HITS + " hits");
  }
}
