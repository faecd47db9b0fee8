package dev.sluice.plan.pushdown;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Runs a small part of a statement while the rest is still being planned. */
public interface Evaluator {
  /** The values of constant expressions; empty if one of them fails. */
  Optional<List<@Nullable Object>> constants(RelNode oneRow);

  /** A plan's rows, from the same versions of its tables that the statement reads. */
  List<List<@Nullable Object>> rows(RelNode plan);
}
