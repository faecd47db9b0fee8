package dev.sluice.sql.bind;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import dev.sluice.access.Guard;
import dev.sluice.access.Requirement;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.algebra.NamedTable.PathColumn;
import dev.sluice.sql.algebra.ValueRows;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** The columns that an expression can name: those of a FROM clause, then of the queries around. */
final class RowScope {
  private record Field(
      FromClause.Table table, BoundQuery.Output output, RexNode reference, boolean visible) {}

  private final List<FromClause.Table> tables;
  private final List<Field> fields = new ArrayList<>();
  private final ListMultimap<String, Field> byName = ArrayListMultimap.create();
  private final @Nullable Closure enclosing;
  private final NamedWindows windows;
  private final Guard guard;

  RowScope(FromClause from, Environment environment) {
    this(from, environment, new NamedWindows(List.of()));
  }

  RowScope(FromClause from, Environment environment, NamedWindows windows) {
    this.windows = windows;
    this.guard = environment.binding().guard();
    this.tables = from.tables();
    this.enclosing = environment.enclosing();
    for (FromClause.Table table : tables) {
      int firstHidden = fields.size() + table.visible().size();
      for (BoundQuery.Output output : table.columns()) {
        Field field =
            new Field(
                table, output, Rex.column(from.plan(), fields.size()), fields.size() < firstHidden);
        fields.add(field);
        if (field.visible()) {
          byName.put(Nodes.fold(output.name()), field);
        }
      }
    }
  }

  /** A scope with no columns of its own. */
  static RowScope empty(Environment environment) {
    return new RowScope(
        new FromClause(ValueRows.oneRow(environment.binding().cluster()), List.of()), environment);
  }

  NamedWindows windows() {
    return windows;
  }

  /** A partition key that {@code *} leaves out is looked for last, as that lists files. */
  RexNode resolve(List<String> name) {
    String column = Util.last(name);
    return find(name)
        .or(() -> findInPaths(Util.skipLast(name), column, files -> files.partitionKey(column)))
        .orElseThrow(() -> notFound(name));
  }

  Optional<RexNode> find(List<String> name) {
    List<String> qualifier = Util.skipLast(name);
    List<Field> matches =
        byName.get(Nodes.fold(Util.last(name))).stream()
            .filter(field -> field.table().isCalled(qualifier))
            .toList();
    if (matches.size() > 1) {
      throw ambiguous(String.join(".", name), matches.stream().map(Field::table));
    }
    if (matches.size() == 1) {
      return Optional.of(read(matches.get(0)));
    }
    return outside(qualifier, outer -> outer.find(name));
  }

  /**
   * A value that a file table takes from its files' paths.
   *
   * @param name for messages
   * @param column gives the value's column if a table has it
   */
  Optional<RexNode> findInPaths(
      List<String> qualifier, String name, Function<FileMention, Optional<PathColumn>> column) {
    List<FromClause.Table> owners = new ArrayList<>();
    RexNode value = null;
    int end = 0;
    for (FromClause.Table table : tables) {
      end += table.columns().size();
      FileMention files = table.files();
      PathColumn found =
          files != null && table.isCalled(qualifier) ? column.apply(files).orElse(null) : null;
      if (files != null && found != null) {
        // A path may spell out the value of any column.
        table.visible().forEach(output -> reading(output).ifPresent(guard::require));
        owners.add(table);
        int place = files.want(found);
        value =
            place < 0
                ? Literals.nullOf(found.column().type())
                : fields.get(end - files.hidden().size() + place).reference();
      }
    }
    if (owners.size() > 1) {
      throw ambiguous(name, owners.stream());
    }
    return Optional.ofNullable(value)
        .or(() -> outside(qualifier, outer -> outer.findInPaths(qualifier, name, column)));
  }

  private Optional<RexNode> outside(
      List<String> qualifier, Function<RowScope, Optional<RexNode>> search) {
    // A table of this name hides an outer one, even where only that has the column.
    boolean hidden =
        !qualifier.isEmpty() && tables.stream().anyMatch(table -> table.isCalled(qualifier));
    return enclosing == null || hidden ? Optional.empty() : enclosing.find(search);
  }

  private static SluiceException ambiguous(String name, Stream<FromClause.Table> owners) {
    return new SluiceException(
        ErrorCode.AMBIGUOUS_COLUMN,
        "The column name '%s' is ambiguous: it is in %s. Put the table's name or alias before it."
            .formatted(name, owners.map(FromClause.Table::exposedName).collect(joining(" and "))));
  }

  /** The columns of {@code *} or {@code table.*}. */
  List<RexNode> expand(List<String> qualifier) {
    List<RexNode> columns =
        fields.stream()
            .filter(field -> field.visible() && field.table().isCalled(qualifier))
            .map(this::read)
            .toList();
    if (columns.isEmpty()) {
      throw new SluiceException(
          ErrorCode.OBJECT_NOT_FOUND,
          qualifier.isEmpty()
              ? "SELECT * needs a FROM clause."
              : "FROM has no table called '%s'.".formatted(String.join(".", qualifier)));
    }
    return columns;
  }

  /** The name and origin of a value that is one of the columns. */
  Optional<BoundQuery.Output> describe(RexNode value) {
    return value instanceof RexInputRef column && column.getIndex() < fields.size()
        ? Optional.of(fields.get(column.getIndex()).output())
        : Optional.empty();
  }

  /** Every use of a column passes here. */
  private RexNode read(Field field) {
    reading(field.output()).ifPresent(guard::require);
    return field.reference();
  }

  private static Optional<Requirement> reading(BoundQuery.Output output) {
    return Optional.ofNullable(output.origin()).map(BoundQuery.Origin::reading);
  }

  private SluiceException notFound(List<String> name) {
    List<String> qualifier = Util.skipLast(name);
    List<String> known =
        fields.stream()
            .filter(field -> field.visible() && field.table().isCalled(qualifier))
            .filter(field -> reading(field.output()).map(guard::permits).orElse(true))
            .map(field -> field.output().name())
            .filter(column -> !column.isEmpty())
            .toList();
    String advice;
    if (known.isEmpty()
        && tables.stream().anyMatch(table -> !qualifier.isEmpty() && table.isCalled(qualifier))) {
      advice = "Check its spelling.";
    } else if (known.isEmpty()) {
      advice =
          qualifier.isEmpty()
              ? "Text needs single quotes."
              : "No table in scope is called '%s'.".formatted(String.join(".", qualifier));
    } else {
      advice =
          "The columns are: "
              + String.join(", ", Iterables.limit(known, 20))
              + (known.size() > 20 ? ", ..." : ".");
    }
    return new SluiceException(
        ErrorCode.COLUMN_NOT_FOUND,
        "Invalid column name '%s'. %s".formatted(String.join(".", name), advice));
  }
}
