package dev.sluice.conformance.tpch;

import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;

/** A source that holds TPC-H tables and is already declared in the gateway. */
public interface Placement {
  /** Makes the table, under its TPC-H name, an external table over this source. */
  void place(TpchTable<?> table, Connection gateway) throws SQLException;

  /** Puts each of the eight tables where {@code choice} says. */
  static void placeAll(Connection gateway, Function<TpchTable<?>, Placement> choice)
      throws SQLException {
    for (TpchTable<?> table : TpchTable.getTables()) {
      choice.apply(table).place(table, gateway);
    }
  }
}
