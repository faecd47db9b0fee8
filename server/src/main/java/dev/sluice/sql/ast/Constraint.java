package dev.sluice.sql.ast;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Anything declared on a table besides its columns. A null name is to be made up. */
public sealed interface Constraint {
  /**
   * A key or an index.
   *
   * @param clustered null when not stated
   * @param parts for a clustered columnstore, its ORDER
   */
  record Index(
      @Nullable Identifier name,
      IndexKind kind,
      @Nullable Boolean clustered,
      boolean enforced,
      List<Part> parts)
      implements Constraint {}

  record Part(Identifier column, boolean descending) {}

  /** FOREIGN KEY ... NOT ENFORCED. Without target columns, it means the primary key. */
  record Foreign(
      @Nullable Identifier name,
      List<Identifier> columns,
      ObjectName target,
      List<Identifier> targetColumns)
      implements Constraint {}

  record Check(@Nullable Identifier name, String condition) implements Constraint {}

  /** DEFAULT. {@code withValues} fills the existing rows of a nullable column being added. */
  record Default(@Nullable Identifier name, Identifier column, String value, boolean withValues)
      implements Constraint {}

  record Identity(Identifier column, long seed, long step) implements Constraint {}
}
