package dev.sluice.format.text;

import static java.util.Objects.requireNonNull;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.RowBatch;
import dev.sluice.type.DatePattern;
import dev.sluice.type.TextConverter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Turns one file's rows into a batch's. Every declared column is checked, so that which rows are
 * rejected does not depend on which columns a query selects.
 */
final class RowConverter {
  /**
   * Why a row is rejected.
   *
   * @param reader null if the fault is in no one column
   */
  record Fault(@Nullable FieldReader reader, String reason) {}

  /** A column, and where its values go: a column of the batch, or else a scratch vector. */
  private record Route(FieldReader reader, int target, @Nullable ColumnVector scratch) {}

  private final boolean strict;
  private final List<FieldReader> readers = new ArrayList<>();
  private final Route[] checks;
  private final Route[] copies;
  private final int[] constantTargets;
  private final List<Optional<Object>> constants = new ArrayList<>();

  /**
   * @param partition the values of the columns that are not fields, by column index
   * @param scratch a vector for a column index
   */
  RowConverter(
      TextTable table,
      List<Integer> selected,
      Map<Integer, Optional<Object>> partition,
      IntFunction<ColumnVector> scratch) {
    strict = table.strict();
    DatePattern datePattern = table.format().datePattern().orElse(null);
    Map<Integer, List<Integer>> targets =
        IntStream.range(0, selected.size()).boxed().collect(Collectors.groupingBy(selected::get));
    List<Route> routes = new ArrayList<>();
    for (int index = 0; index < table.columns().size(); index++) {
      if (!partition.containsKey(index)) {
        FieldReader reader =
            new FieldReader(
                table.columns().get(index), readers.size(), table.format(), datePattern);
        readers.add(reader);
        for (int target : targets.getOrDefault(index, List.of(-1))) {
          routes.add(
              new Route(
                  reader,
                  target,
                  target < 0 && !reader.isVerbatim() ? scratch.apply(index) : null));
        }
      }
    }
    checks = routes.stream().filter(this::canReject).toArray(Route[]::new);
    copies =
        routes.stream()
            .filter(route -> route.reader().isVerbatim() && route.target() >= 0)
            .toArray(Route[]::new);
    constantTargets =
        IntStream.range(0, selected.size())
            .filter(i -> partition.containsKey(selected.get(i)))
            .toArray();
    for (int target : constantTargets) {
      constants.add(requireNonNull(partition.get(selected.get(target))));
    }
  }

  private boolean canReject(Route route) {
    return strict || !route.reader().isVerbatim() || !route.reader().column().nullable();
  }

  /** The columns that are read from fields, in order. */
  List<FieldReader> readers() {
    return readers;
  }

  /** Adds the current row to the batch, or returns why it is rejected. */
  @Nullable Fault add(RowSplitter source, RowBatch batch) {
    if (source.malformedField() >= 0) {
      return new Fault(
          source.malformedField() < readers.size() ? readers.get(source.malformedField()) : null,
          "Text follows a closing quote in %s. A quote inside a quoted field must be doubled."
              .formatted(TextConverter.quote(source.rowText())));
    }
    if (strict && source.fieldCount() != readers.size()) {
      return wrongFieldCount(source);
    }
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
      route.reader().copy(source, batch.column(route.target()), row);
    }
    for (int i = 0; i < constantTargets.length; i++) {
      batch.column(constantTargets[i]).set(row, constants.get(i).orElse(null));
    }
    batch.addRows(1);
    return null;
  }

  Fault wrongFieldCount(RowSplitter source) {
    return new Fault(
        null,
        "Expected %s fields but found %s in %s."
            .formatted(readers.size(), source.fieldCount(), TextConverter.quote(source.rowText())));
  }
}
