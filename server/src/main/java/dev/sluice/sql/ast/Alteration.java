package dev.sluice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a {@link Definition.AlterTable} does. */
public sealed interface Alteration {
  /** ALTER TABLE ... ADD, and CREATE INDEX. */
  record Add(List<ColumnDefinition> columns, List<Constraint> constraints) implements Alteration {}

  /** CREATE INDEX ... WITH (DROP_EXISTING = ON). */
  record ReplaceIndex(Identifier name, Constraint.Index index) implements Alteration {}

  record AlterColumn(ColumnDefinition column) implements Alteration {}

  record DropColumns(List<Identifier> names, boolean ifExists) implements Alteration {}

  record DropConstraints(List<Identifier> names, boolean ifExists) implements Alteration {}

  record DropIndex(Identifier name, boolean ifExists) implements Alteration {}

  record RenameColumn(Identifier name, Identifier newName) implements Alteration {}

  /** REBUILD or REORGANIZE, of one index or of all. */
  record Rebuild(@Nullable Identifier index) implements Alteration {}

  record Truncate() implements Alteration {}
}
