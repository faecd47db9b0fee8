package dev.sluice.sql.parse.support;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.Position;
import dev.sluice.error.SluiceException;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The parser's failures. None quotes a string or anything that may be a secret. */
public final class Errors {
  private static final Pattern QUOTABLE_NAME = Pattern.compile("[\\p{L}\\p{N}_ ]{1,128}");

  private Errors() {}

  public static SluiceException syntax(SourceToken token, List<String> expected) {
    String advice = expected.isEmpty() ? "" : " Expected " + String.join(" or ", expected) + ".";
    return at(ErrorCode.SYNTAX, "Incorrect syntax near " + describe(token) + "." + advice, token);
  }

  public static SluiceException unsupported(String feature, SourceToken token) {
    return at(ErrorCode.NOT_SUPPORTED, feature + " is not supported.", token);
  }

  public static SluiceException invalid(String problem, SourceToken token) {
    return at(ErrorCode.INVALID_QUERY, problem, token);
  }

  public static SluiceException tooDeep(SourceToken token) {
    return at(
        ErrorCode.LIMIT_EXCEEDED,
        "The statement is nested more than %s levels deep. Split it up.".formatted(Limits.NESTING),
        token);
  }

  public static SluiceException at(ErrorCode code, String problem, SourceToken token) {
    return new SluiceException(code, problem).at(token.position());
  }

  public static Position position(SqlParserPos pos) {
    return new Position(pos.getLineNum(), pos.getColumnNum());
  }

  private static String describe(SourceToken token) {
    Lexeme lexeme = token.lexeme();
    if (lexeme.kind() == Lexeme.Kind.END) {
      return "the end of the text";
    }
    if (lexeme.isString()) {
      return "a string";
    }
    if (token.isConfidential()) {
      return "text that may be a secret";
    }
    // A string in the wrong quotes, such as a signed URL, reads as a name.
    if (lexeme.kind() == Lexeme.Kind.QUOTED_NAME
        && !QUOTABLE_NAME.matcher(lexeme.value()).matches()) {
      return "a quoted name";
    }
    String text = lexeme.value();
    return "'" + text.substring(0, Math.min(text.length(), Limits.NAME_LENGTH)) + "'";
  }
}
