package dev.sluice.sql.parse.support;

import static java.util.Objects.requireNonNull;

import dev.sluice.error.Position;
import dev.sluice.sql.ast.NameText;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Statement;
import java.util.List;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The generated parser's state and lookahead for the scripting language. */
public abstract class ScriptGrammarBase extends GrammarBase {
  /** What the package that drives the parser does for it: limits, masking and vocabulary. */
  public interface Finisher {
    ParsedStatement finish(Statement statement, String source, Position position);

    void check(SqlNode expression);

    boolean isReserved(String word);
  }

  private static final List<String> VALUE_WORDS =
      List.of("CASE", "NULL", "NULLIF", "COALESCE", "CONVERT", "TRY_CONVERT", "CAST");

  protected final SelectAssignments selectAssignments = new SelectAssignments();
  protected BatchScope scope = new BatchScope();
  private @Nullable Finisher finisher;

  public final void finishWith(Finisher statements) {
    finisher = statements;
  }

  /** The statement whose text runs from {@code start} to the token last read. */
  protected final ParsedStatement located(Statement statement, SourceToken start) {
    return located(statement, start, peek(0));
  }

  protected final ParsedStatement located(
      Statement statement, SourceToken start, SourceToken last) {
    return requireNonNull(finisher)
        .finish(
            selectAssignments.resolve(statement, start), start.textThrough(last), start.position());
  }

  protected final SqlNode checked(SqlNode expression) {
    requireNonNull(finisher).check(expression);
    return expression;
  }

  protected final boolean atEndOfBatch() {
    Lexeme.Kind next = peek(1).lexeme().kind();
    return next == Lexeme.Kind.END || next == Lexeme.Kind.GO;
  }

  protected final boolean atBlock() {
    return at("BEGIN") && !at("BEGIN TRAN") && !at("BEGIN TRANSACTION") && !at("BEGIN DISTRIBUTED");
  }

  protected final boolean atProcedure() {
    int distance = at("CREATE OR ALTER") ? 4 : 2;
    return (at("CREATE") || at("ALTER"))
        && (peek(distance).is("PROC") || peek(distance).is("PROCEDURE"));
  }

  protected final boolean atFunctionOrPolicy() {
    return at("CREATE OR ALTER FUNCTION")
        || ((at("CREATE") || at("ALTER") || at("DROP"))
            && (peek(2).is("FUNCTION") || (peek(2).is("SECURITY") && peek(3).is("POLICY"))));
  }

  /** Whether a name comes next that does not start a statement. */
  protected final boolean atBareName() {
    Lexeme next = peek(1).lexeme();
    boolean name =
        next.kind() == Lexeme.Kind.QUOTED_NAME
            || (peek(1).isWord() && !requireNonNull(finisher).isReserved(next.keyword()));
    return name && !atClause();
  }

  /** A system procedure may be called without EXEC. */
  protected final boolean atSystemProcedure() {
    return peek(1).isWord() && peek(1).lexeme().keyword().startsWith("SP_");
  }

  /** Whether a variable comes next, and then = or an operator such as +=. */
  protected final boolean atAssignment() {
    return peek(1).lexeme().kind() == Lexeme.Kind.VARIABLE
        && (peek(2).is("=")
            || (peek(2).lexeme().kind() == Lexeme.Kind.SYMBOL
                && "+-*/%&|^".contains(peek(2).value())
                && peek(3).is("=")));
  }

  /** Whether an optional value comes next, and not the next statement. */
  protected final boolean atValue() {
    return switch (peek(1).lexeme().kind()) {
      case VARIABLE, STRING, NATIONAL_STRING, INTEGER, FRACTION, MONEY, BINARY -> true;
      case SYMBOL -> at("-") || at("+") || at("?") || at("(");
      default -> VALUE_WORDS.stream().anyMatch(this::at);
    };
  }

  protected static SqlNode nameAsText(ObjectName name, SourceToken token) {
    return SqlLiteral.createCharString(
        NameText.quoted(name.database(), name.schema(), name.name()), token.pos());
  }
}
