package dev.sluice.sql.ast;

import com.google.common.collect.Streams;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.jspecify.annotations.Nullable;

/** UPDATE, DELETE or MERGE. */
public sealed interface Modification extends Statement {
  /**
   * What all three begin with.
   *
   * @param target a table, or the alias that FROM gives it
   */
  record Head(@Nullable SqlNodeList with, TopSelect.@Nullable Top top, SqlIdentifier target) {}

  /** The value may be a call of DEFAULT. {@code a += b} arrives as {@code a = a + b}. */
  record Assignment(SqlIdentifier column, SqlNode value) {}

  enum Effect {
    INSERT(1),
    UPDATE(2),
    DELETE(3);

    private final int code;

    Effect(int code) {
      this.code = code;
    }

    /** How a plan names it. */
    public int code() {
      return code;
    }
  }

  /** UPDATE, or without assignments DELETE. */
  record Searched(
      Head head,
      List<Assignment> assignments,
      @Nullable SqlNode from,
      @Nullable SqlNode where,
      List<Option> hints)
      implements Modification {
    @Override
    public Stream<SqlNode> ownNodes() {
      return Stream.concat(
          assignments.stream().map(Assignment::value),
          Stream.of(from, where).filter(Objects::nonNull));
    }
  }

  record Merge(
      Head head,
      @Nullable SqlIdentifier alias,
      SqlNode source,
      SqlNode on,
      List<When> clauses,
      List<Option> hints)
      implements Modification {
    @Override
    public Stream<SqlNode> ownNodes() {
      return Stream.concat(Stream.of(source, on), clauses.stream().flatMap(When::nodes));
    }
  }

  enum Match {
    BOTH,
    SOURCE_ONLY,
    TARGET_ONLY
  }

  /**
   * One WHEN of a MERGE.
   *
   * @param columns of an INSERT; empty when not given
   * @param values of an INSERT; empty for DEFAULT VALUES
   */
  record When(
      Match match,
      @Nullable SqlNode condition,
      Effect effect,
      List<Assignment> assignments,
      List<Identifier> columns,
      List<SqlNode> values) {
    Stream<SqlNode> nodes() {
      return Streams.concat(
          Stream.ofNullable(condition),
          assignments.stream().map(Assignment::value),
          values.stream());
    }
  }

  Head head();

  List<Option> hints();

  /** The expressions and tables after the head. */
  Stream<SqlNode> ownNodes();

  /** Every tree in the statement. */
  default Stream<SqlNode> nodes() {
    return Streams.concat(
        Stream.<SqlNode>ofNullable(head().with()),
        Stream.ofNullable(head().top()).map(TopSelect.Top::count),
        ownNodes());
  }
}
