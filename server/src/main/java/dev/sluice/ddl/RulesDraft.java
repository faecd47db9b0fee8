package dev.sluice.ddl;

import com.google.common.base.Ascii;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import dev.sluice.catalog.Keys;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.TableRules;
import dev.sluice.catalog.TableRules.Check;
import dev.sluice.catalog.TableRules.Default;
import dev.sluice.catalog.TableRules.Identity;
import dev.sluice.catalog.TableRules.Index;
import dev.sluice.catalog.TableRules.Part;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Constraint;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.IndexKind;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.type.Column;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table's rules while a statement adds to them or takes some away. */
final class RulesDraft {
  private static final int LONGEST_STEM = 100;

  private final LocalTable table;
  private final DefinitionContext context;
  private final List<Column> columns;
  private final List<Default> defaults;
  private final List<Index> indexes;
  private final List<Check> checks;
  private final List<Keys.Foreign> foreignKeys;
  private @Nullable Identity identity;

  /** Columns from this place on are being declared, so a key or IDENTITY makes them NOT NULL. */
  private final int firstNewColumn;

  RulesDraft(LocalTable table, int firstNewColumn, DefinitionContext context) {
    this.table = table;
    this.firstNewColumn = firstNewColumn;
    this.context = context;
    columns = new ArrayList<>(table.columns());
    identity = table.rules().identity();
    defaults = new ArrayList<>(table.rules().defaults());
    indexes = new ArrayList<>(table.rules().indexes());
    checks = new ArrayList<>(table.rules().checks());
    foreignKeys = new ArrayList<>(table.rules().foreignKeys());
  }

  LocalTable table() {
    return new LocalTable(
        table.header(),
        columns,
        table.options(),
        new TableRules(identity, defaults, indexes, checks, foreignKeys),
        table.revision());
  }

  RulesDraft add(List<Constraint> constraints) {
    boolean claimsClustered =
        constraints.stream()
            .anyMatch(
                each ->
                    each instanceof Constraint.Index index
                        && Boolean.TRUE.equals(index.clustered()));
    for (Constraint constraint : constraints) {
      if (constraint instanceof Constraint.Index index) {
        addIndex(index, claimsClustered);
      } else if (constraint instanceof Constraint.Default value) {
        addDefault(value);
      } else if (constraint instanceof Constraint.Check check) {
        checks.add(new Check(name(check.name(), "CK"), check.condition()));
      } else if (constraint instanceof Constraint.Identity declared) {
        addIdentity(declared);
      }
    }
    // Last, since one may refer to a key of this very table.
    Iterables.filter(constraints, Constraint.Foreign.class).forEach(this::addForeignKey);
    if (identity != null
        && table().rules().defaultOf(columns.get(table.indexOf(identity.column()))).isPresent()) {
      throw invalid("The IDENTITY column %s cannot have a DEFAULT.".formatted(identity.column()));
    }
    return this;
  }

  RulesDraft dropConstraint(Identifier name, boolean ifExists) {
    Predicate<String> named = name.text()::equalsIgnoreCase;
    boolean found =
        defaults.removeIf(each -> named.test(each.name()))
            || checks.removeIf(each -> named.test(each.name()))
            || foreignKeys.removeIf(each -> named.test(each.name()))
            || indexes.removeIf(each -> each.kind().isConstraint() && named.test(each.name()));
    if (!found && !ifExists) {
      throw missing("constraint", name);
    }
    return this;
  }

  RulesDraft dropIndex(Identifier name, boolean ifExists) {
    if (ifExists && indexes.stream().noneMatch(each -> each.name().equalsIgnoreCase(name.text()))) {
      return this;
    }
    Index index = index(name);
    if (index.kind().isConstraint()) {
      throw invalid(
              "%s belongs to a key. Drop it with ALTER TABLE ... DROP CONSTRAINT."
                  .formatted(index.name()))
          .at(name.position());
    }
    indexes.remove(index);
    return this;
  }

  Index index(Identifier name) {
    return indexes.stream()
        .filter(each -> each.name().equalsIgnoreCase(name.text()))
        .findAny()
        .orElseThrow(() -> missing("index", name));
  }

  static void requireIdentityType(Column column) {
    TypeKind kind = column.type().kind();
    boolean whole =
        EnumSet.of(TypeKind.TINYINT, TypeKind.SMALLINT, TypeKind.INT, TypeKind.BIGINT)
                .contains(kind)
            || (kind == TypeKind.DECIMAL && column.type().scale() == 0);
    if (!whole) {
      throw invalid(
          "The IDENTITY column %s must be of an integer type, or a decimal of scale 0."
              .formatted(column.name()));
    }
  }

  private void addIndex(Constraint.Index index, boolean claimsClustered) {
    boolean primary = index.kind() == IndexKind.PRIMARY_KEY;
    Optional<Index> present = indexes.stream().filter(Index::clustered).findAny();
    boolean clustered =
        Objects.requireNonNullElse(
            index.clustered(),
            primary && index.enforced() && !claimsClustered && present.isEmpty());
    if (clustered && present.isPresent()) {
      throw invalid(
          "%s already has the clustered index %s. Drop that, or make this one NONCLUSTERED."
              .formatted(table.name(), present.get().name()));
    }
    if (primary && table().keys().primary() != null) {
      throw invalid("%s already has a primary key.".formatted(table.name()));
    }
    List<String> names = spelled(table, Lists.transform(index.parts(), Constraint.Part::column));
    if (primary) {
      index.parts().forEach(part -> requireNotNull(part.column()));
    }
    List<Part> parts =
        Streams.zip(
                names.stream(),
                index.parts().stream(),
                (name, part) -> new Part(name, part.descending()))
            .toList();
    String prefix = primary ? "PK" : index.kind().isUnique() ? "UQ" : "IX";
    indexes.add(
        new Index(name(index.name(), prefix), index.kind(), clustered, index.enforced(), parts));
  }

  private void addDefault(Constraint.Default value) {
    Column column = columns.get(table.indexOf(value.column()));
    if (defaults.stream().anyMatch(each -> each.column().equals(column.name()))) {
      throw invalid("The column %s already has a DEFAULT.".formatted(column.name()))
          .at(value.column().position());
    }
    defaults.add(new Default(name(value.name(), "DF"), column.name(), value.value()));
  }

  private void addIdentity(Constraint.Identity declared) {
    if (identity != null) {
      throw invalid("A table has at most one IDENTITY column.").at(declared.column().position());
    }
    if (declared.step() == 0) {
      throw invalid("The step of IDENTITY cannot be 0.").at(declared.column().position());
    }
    Column column = columns.get(table.indexOf(declared.column()));
    requireIdentityType(column);
    requireNotNull(declared.column());
    identity = new Identity(column.name(), declared.seed(), declared.step(), UUID.randomUUID());
  }

  private void addForeignKey(Constraint.Foreign key) {
    LocalTable found = (LocalTable) new Names(context).require(ObjectKind.TABLE, key.target());
    LocalTable target = found.id() == table.id() ? table() : found;
    Keys.Primary primary = target.keys().primary();
    List<String> targetColumns =
        key.targetColumns().isEmpty() && primary != null
            ? primary.columns()
            : spelled(target, key.targetColumns());
    if (targetColumns.size() != key.columns().size()) {
      throw invalid(
              "The foreign key has %s columns, so list as many of %s."
                  .formatted(key.columns().size(), target.name()))
          .at(key.target().position());
    }
    foreignKeys.add(
        new Keys.Foreign(
            name(key.name(), "FK"), spelled(table, key.columns()), target.id(), targetColumns));
  }

  private void requireNotNull(Identifier name) {
    int index = table.indexOf(name);
    Column column = columns.get(index);
    if (column.nullable() && index < firstNewColumn) {
      throw invalid(
              "The column %s allows NULL, so it cannot be in a primary key. Make it NOT NULL with ALTER TABLE ... ALTER COLUMN."
                  .formatted(column.name()))
          .at(name.position());
    }
    columns.set(index, new Column(column.name(), column.type(), false));
  }

  private static List<String> spelled(LocalTable owner, List<Identifier> names) {
    Set<String> spelled = new LinkedHashSet<>();
    for (Identifier name : names) {
      if (!spelled.add(owner.columns().get(owner.indexOf(name)).name())) {
        throw invalid("The column %s is listed twice.".formatted(name.text())).at(name.position());
      }
    }
    return List.copyOf(spelled);
  }

  private String name(@Nullable Identifier given, String prefix) {
    Set<String> taken =
        Streams.concat(
                defaults.stream().map(Default::name),
                indexes.stream().map(Index::name),
                checks.stream().map(Check::name),
                foreignKeys.stream().map(Keys.Foreign::name))
            .map(Columns::fold)
            .collect(Collectors.toSet());
    if (given == null) {
      String stem =
          prefix + "__" + Ascii.truncate(table.name(), LONGEST_STEM, "") + "__" + table.id();
      return Stream.iterate(1, number -> number + 1)
          .map(number -> number == 1 ? stem : stem + "_" + number)
          .filter(name -> !taken.contains(Columns.fold(name)))
          .findFirst()
          .orElseThrow();
    }
    if (taken.contains(Columns.fold(given.text()))) {
      throw new SluiceException(
              ErrorCode.OBJECT_EXISTS,
              "%s already has an index or constraint named %s. Drop it or choose another name."
                  .formatted(table.name(), given.text()))
          .at(given.position());
    }
    return given.text();
  }

  private SluiceException missing(String kind, Identifier name) {
    return new SluiceException(
            ErrorCode.OBJECT_NOT_FOUND,
            "%s has no %s named %s.".formatted(table.name(), kind, name.text()))
        .at(name.position());
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_QUERY, problem);
  }
}
