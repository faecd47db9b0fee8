package dev.sluice.ddl;

import com.google.common.collect.Streams;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Database;
import dev.sluice.catalog.Keys;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.Statistics;
import dev.sluice.catalog.TableRules;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Alteration;
import dev.sluice.sql.ast.ColumnDefinition;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.sql.ast.ObjectKind;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gives a local table its next definition. Where that has a new revision, or new rules, the session
 * goes on to copy or test the rows.
 */
final class TableAlterations {
  private final DefinitionContext context;
  private final LocalTable table;

  private TableAlterations(LocalTable old, DefinitionContext context) {
    this.context = context;
    this.table =
        new LocalTable(
            context.edit().modifiedHeader(old),
            old.columns(),
            old.options(),
            old.rules(),
            old.revision());
  }

  static void run(Definition.AlterTable alter, DefinitionContext context) {
    LocalTable old = (LocalTable) new Names(context).require(ObjectKind.TABLE, alter.table());
    TableAlterations alterations = new TableAlterations(old, context);
    LocalTable next = alterations.apply(alter.alteration());
    if (!next.equals(alterations.table)) {
      boolean resorts =
          !next.rules().sortOrder().isEmpty()
              && !next.rules().sortOrder().equals(old.rules().sortOrder());
      boolean renames = alter.alteration() instanceof Alteration.RenameColumn;
      context
          .edit()
          .put(resorts && !renames ? rewritten(next, next.columns(), next.rules()) : next);
      LocalTables.checkExpressions(next, alter.table(), context);
    }
  }

  private LocalTable apply(Alteration alteration) {
    RulesDraft draft = new RulesDraft(table, table.columns().size(), context);
    if (alteration instanceof Alteration.Add add) {
      return add.columns().isEmpty() ? draft.add(add.constraints()).table() : addColumns(add);
    }
    if (alteration instanceof Alteration.ReplaceIndex replace) {
      return replaceIndex(replace, draft);
    }
    if (alteration instanceof Alteration.DropIndex drop) {
      return draft.dropIndex(drop.name(), drop.ifExists()).table();
    }
    if (alteration instanceof Alteration.DropConstraints drop) {
      drop.names().forEach(name -> draft.dropConstraint(name, drop.ifExists()));
      return draft.table();
    }
    if (alteration instanceof Alteration.DropColumns drop) {
      return dropColumns(drop);
    }
    if (alteration instanceof Alteration.AlterColumn alter) {
      return alterColumn(alter.column());
    }
    if (alteration instanceof Alteration.RenameColumn rename) {
      return renameColumn(rename);
    }
    if (alteration instanceof Alteration.Rebuild rebuild) {
      boolean clustered = rebuild.index() == null || draft.index(rebuild.index()).clustered();
      return clustered && !table.rules().sortOrder().isEmpty()
          ? rewritten(table, table.columns(), table.rules())
          : table;
    }
    return restartIdentity();
  }

  private LocalTable addColumns(Alteration.Add add) {
    List<Column> columns = new ArrayList<>(table.columns());
    columns.addAll(Columns.declared(add.columns(), database()));
    LocalTable wider = rewritten(table, Columns.derived(columns, database()), table.rules());
    return new RulesDraft(wider, table.columns().size(), context).add(add.constraints()).table();
  }

  /** A clustered index takes the place of the present one, whose name may have been made up. */
  private static LocalTable replaceIndex(Alteration.ReplaceIndex replace, RulesDraft draft) {
    String name =
        draft.table().rules().indexes().stream()
            .filter(index -> index.clustered() && Boolean.TRUE.equals(replace.index().clustered()))
            .map(TableRules.Index::name)
            .findAny()
            .orElse(replace.name().text());
    return draft
        .dropIndex(new Identifier(name, replace.name().position()), false)
        .add(List.of(replace.index()))
        .table();
  }

  private LocalTable dropColumns(Alteration.DropColumns drop) {
    List<Column> columns = new ArrayList<>(table.columns());
    TableRules rules = table.rules();
    for (Identifier name : drop.names()) {
      if (drop.ifExists()
          && columns.stream().noneMatch(each -> each.name().equalsIgnoreCase(name.text()))) {
        continue;
      }
      Column column = table.columns().get(table.indexOf(name));
      requireUnused(name, Stream.concat(ownUsers(column.name()), outsideUsers(column.name())));
      columns.remove(column);
      rules = rules.isIdentity(column) ? withIdentity(null) : rules;
    }
    if (columns.isEmpty()) {
      throw new SluiceException(ErrorCode.INVALID_QUERY, "A table needs a column. Use DROP TABLE.");
    }
    return columns.equals(table.columns()) ? table : rewritten(table, columns, rules);
  }

  private LocalTable alterColumn(ColumnDefinition definition) {
    int index = table.indexOf(definition.name());
    Column old = table.columns().get(index);
    Column column =
        new Column(
            old.name(),
            Columns.declared(List.of(definition), database()).get(0).type(),
            definition.nullable());
    Keys.Primary primary = table.keys().primary();
    boolean identity = table.rules().isIdentity(old);
    if (column.nullable()
        && (identity || (primary != null && primary.columns().contains(old.name())))) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "%s is an IDENTITY column or in the primary key. Add NOT NULL.".formatted(old.name()));
    }
    if (identity) {
      RulesDraft.requireIdentityType(column);
    }
    List<Column> columns = new ArrayList<>(table.columns());
    columns.set(index, column);
    return column.equals(old) ? table : rewritten(table, columns, table.rules());
  }

  private LocalTable renameColumn(Alteration.RenameColumn rename) {
    String old = table.columns().get(table.indexOf(rename.name())).name();
    requireUnused(rename.name(), outsideUsers(old));
    UnaryOperator<String> renamed = name -> name.equals(old) ? rename.newName().text() : name;
    List<Column> columns =
        table.columns().stream()
            .map(
                column ->
                    new Column(renamed.apply(column.name()), column.type(), column.nullable()))
            .toList();
    return new LocalTable(
        table.header(),
        Columns.derived(columns, database()),
        table.options(),
        table.rules().withColumnNames(renamed),
        table.revision());
  }

  private LocalTable restartIdentity() {
    TableRules.Identity old = table.rules().identity();
    if (old == null) {
      return table;
    }
    TableRules rules =
        withIdentity(
            new TableRules.Identity(old.column(), old.seed(), old.step(), UUID.randomUUID()));
    return new LocalTable(
        table.header(), table.columns(), table.options(), rules, table.revision());
  }

  private TableRules withIdentity(TableRules.@Nullable Identity identity) {
    TableRules rules = table.rules();
    return new TableRules(
        identity, rules.defaults(), rules.indexes(), rules.checks(), rules.foreignKeys());
  }

  private Stream<String> ownUsers(String column) {
    TableRules rules = table.rules();
    return Streams.concat(
        rules.defaults().stream()
            .filter(each -> each.column().equals(column))
            .map(each -> "the default " + each.name()),
        rules.indexes().stream()
            .filter(each -> each.columns().contains(column))
            .map(each -> "the key or index " + each.name()),
        rules.foreignKeys().stream()
            .filter(each -> each.columns().contains(column))
            .map(each -> "the foreign key " + each.name()));
  }

  private Stream<String> outsideUsers(String column) {
    Catalog catalog = context.edit().current();
    return Stream.concat(
        catalog.dependents(Statistics.class, table.id()).stream()
            .filter(each -> each.columns().contains(column))
            .map(catalog::describe),
        catalog.all(LocalTable.class).stream()
            .flatMap(each -> each.rules().foreignKeys().stream())
            .filter(key -> key.targetId() == table.id() && key.targetColumns().contains(column))
            .map(key -> "the foreign key " + key.name()));
  }

  private static void requireUnused(Identifier column, Stream<String> users) {
    Optional<String> user = users.findFirst();
    if (user.isPresent()) {
      throw new SluiceException(
              ErrorCode.OBJECT_IN_USE,
              "The column %s is used by %s. Drop that first.".formatted(column.text(), user.get()))
          .at(column.position());
    }
  }

  private Database database() {
    return new Names(context).databaseOf(table.header());
  }

  private static LocalTable rewritten(LocalTable table, List<Column> columns, TableRules rules) {
    return new LocalTable(table.header(), columns, table.options(), rules, table.revision() + 1);
  }
}
