package dev.sluice.sql.parse;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Routine;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.parse.generated.Grammar;
import dev.sluice.sql.parse.generated.ParseException;
import dev.sluice.sql.parse.support.Limits;
import dev.sluice.sql.parse.support.ScriptGrammarBase;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Parses T-SQL. Every failure is a {@link SluiceException} that holds no secret. */
public final class TSqlParser {
  private interface Production<T> {
    T read(Grammar grammar) throws ParseException;
  }

  private TSqlParser() {}

  /** Any number of statements, with optional semicolons and GO lines between them. */
  public static Script parse(String sql) {
    return read(sql, Grammar::Script);
  }

  /** Exactly one query, such as the text of a view. */
  public static SqlNode parseQuery(String sql) {
    SqlNode query = read(sql, Grammar::OnlyQuery);
    new TreeLimits(sql).check(query);
    return query;
  }

  /** Declarations such as {@code @id int, @name varchar(20) OUTPUT}, or none. */
  public static List<Routine.Parameter> parseParameters(String declarations) {
    return read(declarations, Grammar::OnlyParameters);
  }

  /** Dynamic SQL: one batch, in which the parameters are variables. */
  public static Routine parseDynamic(String sql, List<Routine.Parameter> parameters) {
    return read(sql, grammar -> grammar.OnlyBatch(parameters));
  }

  /**
   * The text with its secrets masked: the values of SECRET, PASSWORD and CONNECTION_OPTIONS, and
   * the signed query string or user:password of a URL. It need not parse.
   */
  public static String redact(String sql) {
    return Redactor.redact(sql);
  }

  /** As {@link #redact}, and without any string if the procedure could pass one to dynamic SQL. */
  public static String redactProcedure(String definition) {
    return ScriptRedactor.maskProcedure(definition);
  }

  /** As {@link #redact}, for a script that was refused. It is cut short if it has dynamic SQL. */
  public static String redactRefused(String sql) {
    return ScriptRedactor.maskRefused(sql);
  }

  private static <T> T read(String sql, Production<T> production) {
    if (sql.length() > Limits.TEXT_LENGTH) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "The SQL text is longer than 16 MB (%s characters). Send it in parts."
              .formatted(Limits.TEXT_LENGTH));
    }
    Grammar grammar = TokenSource.grammarOver(sql);
    grammar.finishWith(new Finishing(new TreeLimits(sql)));
    try {
      return production.read(grammar);
    } catch (ParseException e) {
      throw SyntaxErrors.translate(e);
    }
  }

  private record Finishing(TreeLimits limits) implements ScriptGrammarBase.Finisher {
    @Override
    public ParsedStatement finish(Statement statement, String source, Position position) {
      limits.check(statement instanceof Control.AssignRow row ? row.query() : statement);
      boolean scripted =
          statement instanceof Control || statement instanceof Definition.DefineProcedure;
      return new ParsedStatement(
          statement, scripted ? ScriptRedactor.maskStrings(source) : redact(source), position);
    }

    @Override
    public void check(SqlNode expression) {
      limits.check(expression);
    }

    @Override
    public boolean isReserved(String word) {
      return Vocabulary.isReserved(word);
    }
  }
}
