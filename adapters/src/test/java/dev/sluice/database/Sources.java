package dev.sluice.database;

import com.google.common.collect.Iterables;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.RecordingContext;
import dev.sluice.testing.Tables;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Pools over a temporary folder, and short ways to read through them. */
final class Sources implements AutoCloseable {
  final DatabasePools pools;

  Sources(Path folder) {
    pools =
        new DatabasePools(
            new DatabaseSettings(
                List.of(folder),
                folder.resolve("data"),
                folder.resolve("spill"),
                folder.resolve("plugins")));
    folder.resolve("spill").toFile().mkdir();
  }

  static DatabaseSource source(DatabaseServer server, String options) {
    return new DatabaseSource(
        1,
        "shop",
        DatabaseLocation.parse(server.location(), options),
        server.user(),
        server.password());
  }

  /** A lease, and the statement that holds it. */
  record Held(Leases leases, SourceLease lease, RecordingContext context) implements AutoCloseable {
    List<String> rows(String sql, String... types) {
      return Tables.rows(scan(sql, types));
    }

    Scan scan(String sql, String... types) {
      return lease.scan(sql, List.of(types), Stream.of(types).map(Tables::type).toList(), 1);
    }

    @Override
    public void close() {
      leases.close();
    }
  }

  Held hold(DatabaseSource source, String location) {
    return hold(source, location, new RecordingContext());
  }

  Held hold(DatabaseSource source, String location, RecordingContext context) {
    SourceUse use = new SourceUse(source, location);
    Leases leases = pools.lease(List.of(use), context);
    return new Held(leases, leases.of(use), context);
  }

  /** The last column's type, a tilde if it is not exact, and its values. Binary is shown in hex. */
  String read(DatabaseSource source, String location) {
    try (Held held = hold(source, location)) {
      RemoteTable table = held.lease().describe(location);
      RemoteColumn column = Iterables.getLast(table.columns());
      String sql = "SELECT " + column.valueSql() + " FROM " + table.quotedName();
      Scan scan = held.lease().scan(sql, List.of(column.name()), List.of(column.type()), 1);
      RowBatch batch = Tables.batch(scan, List.of(0));
      try (RowReader reader = scan.start(List.of(0)).newReader()) {
        reader.read(batch);
      }
      return column.type()
          + (column.exact() ? " " : "~ ")
          + IntStream.range(0, batch.size())
              .mapToObj(row -> show(batch.column(0).get(row)))
              .collect(Collectors.joining("/"));
    }
  }

  private static String show(@Nullable Object value) {
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : String.valueOf(value);
  }

  @Override
  public void close() {
    pools.close();
  }
}
