package dev.sluice.sql.parse.support;

import dev.sluice.sql.ast.ObjectName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The generated parser's state, and its tests of the tokens ahead. */
public abstract class GrammarBase {
  private static final List<String> TABLE_HINTS =
      Unsupported.phrases(
          """
          NOLOCK, READUNCOMMITTED, READCOMMITTED, READCOMMITTEDLOCK, REPEATABLEREAD, SERIALIZABLE,
          SNAPSHOT, HOLDLOCK, UPDLOCK, XLOCK, ROWLOCK, PAGLOCK, TABLOCK, TABLOCKX, NOWAIT, READPAST,
          NOEXPAND, FORCESCAN, FORCESEEK, INDEX
          """);

  /** Starts of clauses and statements whose first word is not reserved. */
  private static final List<String> CLAUSES =
      Unsupported.phrases(
          """
          USING (, COPY INTO, RENAME OBJECT, EXPLAIN SELECT, EXPLAIN ANALYZE, EXPLAIN INSERT,
          EXPLAIN WITH, EXPLAIN CREATE, EXPLAIN UPDATE, EXPLAIN DELETE, EXPLAIN MERGE, THROW
          """);

  /** The number of {@code ?} markers so far. Calcite's productions know it by this name. */
  protected int nDynamicParams;

  /** The SELECT that may have an INTO: the first of a statement. */
  protected @Nullable SourceToken outerSelect;

  /** The table that it named. */
  protected @Nullable ObjectName intoTable;

  private int depth;
  private SourceToken statementStart = new SourceToken();

  /** The token so far ahead; 0 is the one last read. */
  protected abstract SourceToken peek(int distance);

  public final int parameterCount() {
    return nDynamicParams;
  }

  /** The open levels of nesting that no parenthesis marks. */
  public final int depth() {
    return depth;
  }

  protected final void startStatement() {
    statementStart = peek(1);
  }

  /** Whether the next tokens are those of the phrase, which has one blank between each two. */
  protected final boolean at(String phrase) {
    int from = 0;
    for (int distance = 1; from < phrase.length(); distance++) {
      int blank = phrase.indexOf(' ', from);
      int to = blank < 0 ? phrase.length() : blank;
      if (!peek(distance).lexeme().is(phrase, from, to)) {
        return false;
      }
      from = to + 1;
    }
    return true;
  }

  protected final boolean atQuery() {
    return at("SELECT") || at("WITH") || at("VALUES");
  }

  /** The old form of a table hint, without WITH. */
  protected final boolean atBareHint() {
    return at("( NOLOCK )");
  }

  /** Whether the next word, which could be an alias, starts a clause or a statement instead. */
  protected final boolean atClause() {
    if (at("LIMIT") || at("OFFSET")) {
      return switch (peek(2).lexeme().kind()) {
        case INTEGER, FRACTION, VARIABLE -> true;
        default -> peek(2).is("?") || peek(2).is("(");
      };
    }
    return (at("WINDOW") && peek(3).is("AS") && peek(4).is("(")) || firstAhead(CLAUSES) != null;
  }

  /** Fails, naming it, if one of these features comes next. */
  protected final void refuse(List<String> features) {
    String feature = firstAhead(features);
    if (feature != null) {
      throw Errors.unsupported(feature.replace(" (", "").replace("{ ", ""), peek(1));
    }
  }

  protected final void refuseKind(String verb) {
    String kind = firstAhead(Unsupported.KINDS);
    if (kind != null) {
      throw Errors.unsupported(verb + " " + kind, statementStart);
    }
  }

  protected final void refuseAlteration() {
    String alteration = firstAhead(Unsupported.ALTERATIONS);
    if (alteration != null) {
      throw Errors.unsupported("ALTER TABLE ... " + alteration, peek(1));
    }
  }

  protected final boolean atConstraint() {
    return firstAhead(Unsupported.CONSTRAINTS) != null || at("DEFAULT");
  }

  protected final void selectInto(SourceToken select, ObjectName table) {
    if (!select.equals(outerSelect)) {
      throw Errors.invalid("INTO can stand only in the first SELECT of a statement.", select);
    }
    intoTable = Names.newTable(table);
  }

  protected final void checkTableHint() {
    SourceToken hint = peek(0);
    if (TABLE_HINTS.stream().noneMatch(hint::is)) {
      throw Errors.unsupported("Table hint " + Names.name(hint).text(), hint);
    }
  }

  /** Call before recursion that no parenthesis counts. */
  protected final void descend() {
    if (++depth > Limits.NESTING) {
      throw Errors.tooDeep(peek(0));
    }
  }

  protected final void ascend() {
    depth--;
  }

  private @Nullable String firstAhead(List<String> phrases) {
    for (String phrase : phrases) {
      if (at(phrase)) {
        return phrase;
      }
    }
    return null;
  }
}
