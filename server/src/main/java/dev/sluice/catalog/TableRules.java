package dev.sluice.catalog;

import com.google.common.collect.Lists;
import dev.sluice.sql.ast.IndexKind;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A local table's identity column, defaults, keys, indexes and checks. Columns are named as the
 * table spells them.
 */
public record TableRules(
    @Nullable Identity identity,
    List<Default> defaults,
    List<Index> indexes,
    List<Check> checks,
    List<Keys.Foreign> foreignKeys) {
  public static final TableRules NONE =
      new TableRules(null, List.of(), List.of(), List.of(), List.of());

  /**
   * An IDENTITY column.
   *
   * @param counter names its sequence of values, which TRUNCATE TABLE exchanges for a new one
   */
  public record Identity(String column, long seed, long step, UUID counter) {}

  /** A DEFAULT, with its expression as written. */
  public record Default(String name, String column, String value) {}

  /** A CHECK, with its condition as written. */
  public record Check(String name, String condition) {}

  /** A key or an index. The engine builds nothing for it, and no plan relies on it. */
  public record Index(
      String name, IndexKind kind, boolean clustered, boolean enforced, List<Part> parts) {
    public Index {
      parts = List.copyOf(parts);
    }

    public List<String> columns() {
      return parts.stream().map(Part::column).toList();
    }
  }

  public record Part(String column, boolean descending) {}

  public TableRules {
    defaults = List.copyOf(defaults);
    indexes = List.copyOf(indexes);
    checks = List.copyOf(checks);
    foreignKeys = List.copyOf(foreignKeys);
  }

  public boolean isIdentity(Column column) {
    return identity != null && identity.column().equals(column.name());
  }

  public Optional<String> defaultOf(Column column) {
    return defaults.stream()
        .filter(each -> each.column().equals(column.name()))
        .map(Default::value)
        .findAny();
  }

  public List<Index> enforcedKeys() {
    return indexes.stream().filter(index -> index.kind().isUnique() && index.enforced()).toList();
  }

  /** The columns by which each load is sorted: those of an ordered clustered columnstore. */
  public List<String> sortOrder() {
    return indexes.stream()
        .filter(index -> index.kind() == IndexKind.COLUMNSTORE && index.clustered())
        .flatMap(index -> index.columns().stream())
        .toList();
  }

  /** After a column was renamed. */
  public TableRules withColumnNames(UnaryOperator<String> renamed) {
    return new TableRules(
        identity == null
            ? null
            : new Identity(
                renamed.apply(identity.column()),
                identity.seed(),
                identity.step(),
                identity.counter()),
        Lists.transform(
            defaults, each -> new Default(each.name(), renamed.apply(each.column()), each.value())),
        Lists.transform(
            indexes,
            each ->
                new Index(
                    each.name(),
                    each.kind(),
                    each.clustered(),
                    each.enforced(),
                    Lists.transform(
                        each.parts(),
                        part -> new Part(renamed.apply(part.column()), part.descending())))),
        checks,
        Lists.transform(
            foreignKeys,
            each ->
                new Keys.Foreign(
                    each.name(),
                    Lists.transform(each.columns(), renamed::apply),
                    each.targetId(),
                    each.targetColumns())));
  }
}
