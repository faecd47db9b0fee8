package dev.sluice.format.text;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.RowBatch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns one file's rows into a batch's. Every declared column is checked, so that which rows are
 * rejected does not depend on which columns a query selects.
 */
public final class RowConverter {
  /** A column, and where its values go: a column of the batch, or else a scratch vector. */
  private record Route(
      FieldReader reader, int target, @Nullable ColumnVector scratch, boolean isUsed) {}

  private record Constant(int target, @Nullable Object value) {}

  private final boolean strict;
  private final Targets targets;
  private final Route[] checks;
  private final Route[] copies;
  private final Constant[] constants;

  /**
   * A converter for one thread.
   *
   * @param fromPath by column index, values for the columns that have no reader
   * @param strict whether overlong text rejects a row
   */
  public RowConverter(
      List<FieldReader> readers,
      Map<Integer, Optional<Object>> fromPath,
      boolean strict,
      Targets targets) {
    this.strict = strict;
    this.targets = targets;
    List<Route> routes = new ArrayList<>();
    Map<Integer, Optional<Object>> unread = new HashMap<>(fromPath);
    for (FieldReader reader : readers) {
      unread.remove(reader.index());
      List<Integer> places = targets.of(reader.index());
      places.forEach(
          target -> routes.add(new Route(reader, target, null, targets.isUsed(reader.index()))));
      if (places.isEmpty()) {
        routes.add(
            new Route(
                reader,
                -1,
                reader.isVerbatim() ? null : targets.scratch(reader.column().type()),
                false));
      }
    }
    checks = routes.stream().filter(this::canReject).toArray(Route[]::new);
    copies =
        routes.stream()
            .filter(route -> route.reader().isVerbatim() && route.target() >= 0)
            .toArray(Route[]::new);
    constants =
        unread.entrySet().stream()
            .flatMap(
                column ->
                    targets.of(column.getKey()).stream()
                        .map(target -> new Constant(target, column.getValue().orElse(null))))
            .toArray(Constant[]::new);
  }

  private boolean canReject(Route route) {
    return strict || !route.reader().isVerbatim() || !route.reader().column().nullable();
  }

  /** Adds a row to the batch, or returns why it is rejected. */
  public @Nullable Fault add(Fields source, RowFinder place, RowBatch batch) {
    int row = batch.size();
    for (Route route : checks) {
      FieldReader reader = route.reader();
      ColumnVector scratch = route.scratch();
      String reason =
          reader.isVerbatim()
              ? reader.check(source, strict)
              : reader.convert(
                  source, scratch != null ? scratch : batch.column(route.target()), row);
      if (reason != null) {
        return new Fault(reader, reason);
      }
    }
    // Text is copied last: a vector cannot take back the bytes of a rejected row.
    for (Route route : copies) {
      if (route.isUsed() || route.reader().fits(source)) {
        route.reader().copy(source, place, batch.column(route.target()), row);
      } else {
        batch.column(route.target()).setNull(row);
        targets.overlong().set(route.reader().index());
      }
    }
    for (Constant constant : constants) {
      batch.column(constant.target()).set(row, constant.value());
    }
    batch.addRows(1);
    return null;
  }
}
