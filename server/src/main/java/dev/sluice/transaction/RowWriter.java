package dev.sluice.transaction;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.sluice.catalog.TableRules;
import dev.sluice.engine.EngineConnection;
import dev.sluice.engine.StagedRows;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.type.TSqlTypeFactory;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Carries out the changes of one transaction, on its connection. Plans arrive placed. */
public final class RowWriter {
  /**
   * What a change did.
   *
   * @param identity the last IDENTITY value that it inserted
   */
  public record Outcome(long rows, @Nullable BigInteger identity) {}

  private final EngineConnection connection;
  private final IdentityCounters counters;
  private final Set<UUID> usedCounters = new HashSet<>();

  RowWriter(EngineConnection connection, IdentityCounters counters) {
    this.connection = connection;
    this.counters = counters;
  }

  Outcome apply(TableChange change) {
    TableRules.Identity identity =
        change.effects().contains(Modification.Effect.INSERT)
            ? change.table().rules().identity()
            : null;
    if (change.onlyInserts() && identity == null && change.violations().isEmpty()) {
      return new Outcome(connection.insert(change.table(), change.rows()), null);
    }
    StagedRows staged = new StagedRows(connection, change);
    if (change.mayRepeatRows() && staged.repeatsRow()) {
      throw new SluiceException(
          ErrorCode.MERGE_REPEATS_ROW,
          "MERGE would change a row of %s twice, because it matches several source rows. Narrow the ON condition, or group the source."
              .formatted(change.table().name()));
    }
    BigInteger last = identity == null ? null : advance(identity, change, staged);
    long rows = staged.apply();
    if (rows > 0) {
      change.violations().forEach(this::refuse);
    }
    staged.discard();
    return new Outcome(rows, last);
  }

  /** Fails if the rule is broken. */
  void refuse(TableChange.Violation violation) {
    RowBatch batch = new RowBatch(TSqlTypeFactory.columnTypes(violation.rows().getRowType()));
    try (RowReader reader = connection.query(violation.rows())) {
      for (; reader.read(batch); batch.clear()) {
        if (batch.size() > 0) {
          throw new SluiceException(
              violation.code(),
              IntStream.range(0, batch.columnCount())
                  .mapToObj(
                      column ->
                          Ascii.truncate(
                              Objects.toString(batch.column(column).get(0), "NULL"), 100, "..."))
                  .collect(joining(", ", violation.problem() + " (", ").")));
        }
      }
    }
  }

  void saveCounters() {
    counters.save(connection, usedCounters);
  }

  private @Nullable BigInteger advance(
      TableRules.Identity identity, TableChange change, StagedRows staged) {
    usedCounters.add(identity.counter());
    int column = change.table().indexOf(identity.column());
    if (!change.generatesIdentity()) {
      Optional<BigInteger> furthest = staged.extreme(column, identity.step() > 0);
      furthest.ifPresent(value -> counters.pass(identity, value));
      return furthest.orElse(null);
    }
    long count = staged.insertCount();
    if (count == 0) {
      return null;
    }
    BigInteger first = counters.reserve(identity, count);
    staged.numberRows(column, first, identity.step());
    return first.add(BigInteger.valueOf(identity.step()).multiply(BigInteger.valueOf(count - 1)));
  }
}
