package dev.sluice.sql.ast;

import java.util.List;

/** All statements of one request. Its {@code ?} markers are numbered across them, from 0. */
public record Script(List<Batch> batches, int parameterCount) {
  /**
   * The statements between two GO lines.
   *
   * @param variables all that it declares, even in a branch that is not taken
   */
  public record Batch(int firstLine, List<Variable> variables, List<ParsedStatement> statements) {}

  /** The outermost statements of every batch. */
  public List<ParsedStatement> statements() {
    return batches.stream().flatMap(batch -> batch.statements().stream()).toList();
  }
}
