package dev.sluice.plan.pushdown;

import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/** Runs a small part of a statement while the rest is still being planned. */
public interface Evaluator {
  /** The rows of a plan that reads no table; empty if it fails. */
  Optional<List<List<@Nullable Object>>> withoutTables(RelNode plan);

  /** A plan's rows, from the same versions of its tables that the statement reads. */
  List<List<@Nullable Object>> rows(RelNode plan);
}
