package dev.sluice.sql.parse;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.parse.generated.Grammar;
import dev.sluice.sql.parse.generated.ParseException;
import dev.sluice.sql.parse.support.Limits;
import dev.sluice.sql.parse.support.SourceToken;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** Parses T-SQL. Every failure is a {@link SluiceException} that holds no secret. */
public final class TSqlParser {
  private TSqlParser() {}

  /** Any number of statements, with optional semicolons and GO lines between them. */
  public static Script parse(String sql) {
    Grammar grammar = grammar(sql);
    TreeLimits limits = new TreeLimits(sql);
    List<ParsedStatement> statements = new ArrayList<>();
    try {
      for (Statement next = grammar.NextStatement(); next != null; next = grammar.NextStatement()) {
        limits.check(next);
        SourceToken start = grammar.statementStart();
        String text = redact(start.textThrough(grammar.token));
        statements.add(new ParsedStatement(next, text, start.position()));
      }
    } catch (ParseException e) {
      throw SyntaxErrors.translate(e);
    }
    return new Script(List.copyOf(statements), grammar.parameterCount());
  }

  /** Exactly one query, such as the text of a view. */
  public static SqlNode parseQuery(String sql) {
    try {
      SqlNode query = grammar(sql).OnlyQuery();
      new TreeLimits(sql).check(query);
      return query;
    } catch (ParseException e) {
      throw SyntaxErrors.translate(e);
    }
  }

  /**
   * The text with its secrets masked: the values of SECRET, PASSWORD and CONNECTION_OPTIONS, and
   * the signed query string or user:password of a URL. It need not parse.
   */
  public static String redact(String sql) {
    return Redactor.redact(sql);
  }

  private static Grammar grammar(String sql) {
    if (sql.length() > Limits.TEXT_LENGTH) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "The SQL text is longer than 16 MB (%s characters). Send it in parts."
              .formatted(Limits.TEXT_LENGTH));
    }
    return TokenSource.grammarOver(sql);
  }
}
