package dev.sluice.sql.parse.support;

import com.google.common.primitives.Longs;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Alteration;
import dev.sluice.sql.ast.Constraint;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.IndexKind;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Option;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The rules of the statements about tables that the grammar does not express. */
public final class TableSyntax {
  private static final String DROP_EXISTING = "DROP_EXISTING";

  /** None of these can change a result. */
  private static final List<String> INDEX_OPTIONS =
      Unsupported.phrases(
          """
          DROP_EXISTING, ONLINE, MAXDOP, FILLFACTOR, PAD_INDEX, SORT_IN_TEMPDB, DATA_COMPRESSION,
          STATISTICS_NORECOMPUTE, ALLOW_ROW_LOCKS, ALLOW_PAGE_LOCKS, OPTIMIZE_FOR_SEQUENTIAL_KEY,
          COMPRESS_ALL_ROW_GROUPS, COMPRESSION_DELAY
          """);

  private TableSyntax() {}

  /** Returns whether they say DROP_EXISTING = ON. */
  public static boolean checkIndexOptions(List<Option> options) {
    for (Option option : options) {
      String name = option.name().text();
      if (!INDEX_OPTIONS.contains(name)
          && !(name.equals("IGNORE_DUP_KEY") && option.value().equalsIgnoreCase("OFF"))) {
        throw new SluiceException(
                ErrorCode.NOT_SUPPORTED, "The index option %s is not supported.".formatted(name))
            .at(option.name().position());
      }
    }
    return options.stream()
        .anyMatch(
            option ->
                option.name().text().equals(DROP_EXISTING)
                    && option.value().equalsIgnoreCase("ON"));
  }

  public static void checkNullability(
      Identifier column, @Nullable Boolean nullable, List<Constraint> constraints) {
    boolean needsValue =
        constraints.stream()
            .anyMatch(
                each ->
                    each instanceof Constraint.Identity
                        || (each instanceof Constraint.Index key
                            && key.kind() == IndexKind.PRIMARY_KEY));
    if (needsValue && Boolean.TRUE.equals(nullable)) {
      throw new SluiceException(
              ErrorCode.INVALID_QUERY,
              "%s is an IDENTITY column or the primary key, so it cannot allow NULL."
                  .formatted(column.text()))
          .at(column.position());
    }
  }

  public static long wholeNumber(String sign, SourceToken digits) {
    Long value = Longs.tryParse(sign + digits.value());
    if (value == null) {
      throw Errors.invalid("The seed and step of IDENTITY must fit a bigint.", digits);
    }
    return value;
  }

  /** {@code index ON table}, or without a table {@code table.index}. */
  public static Definition dropIndex(
      SqlIdentifier name, @Nullable ObjectName table, boolean ifExists) {
    Identifier index =
        new Identifier(Util.last(name.names), Errors.position(name.getParserPosition()));
    return new Definition.AlterTable(
        table == null ? Names.object(name.skipLast(1)) : table,
        new Alteration.DropIndex(index, ifExists));
  }

  public static void addClause(
      List<Modification.When> clauses, Modification.When clause, SourceToken start) {
    boolean inserts = clause.effect() == Modification.Effect.INSERT;
    if (inserts != (clause.match() == Modification.Match.SOURCE_ONLY)) {
      throw Errors.invalid(
          "WHEN NOT MATCHED [BY TARGET] takes INSERT, and the other two take UPDATE or DELETE.",
          start);
    }
    for (Modification.When earlier : clauses) {
      if (earlier.match() == clause.match() && earlier.effect() == clause.effect()) {
        throw Errors.invalid(
            "MERGE takes one %s for each kind of WHEN.".formatted(clause.effect()), start);
      }
      if (earlier.match() == clause.match() && earlier.condition() == null) {
        throw Errors.invalid(
            "This WHEN follows one of its kind that has no condition, so it could never apply.",
            start);
      }
    }
    clauses.add(clause);
  }
}
