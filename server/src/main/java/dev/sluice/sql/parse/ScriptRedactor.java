package dev.sluice.sql.parse;

import dev.sluice.sql.parse.support.Lexeme;
import java.util.regex.Pattern;

/**
 * Masks text that may build dynamic SQL. There a secret can be any string, far from the word
 * PASSWORD, so every string goes.
 */
final class ScriptRedactor {
  private static final String MASK = "'***'";
  private static final Pattern PASSES_STRINGS_ON =
      Pattern.compile(
          "(?i)\\b(?:EXEC|EXECUTE|CALL|SP_EXECUTESQL)\\b|@\\w{0,128}(?:SECRET|PASSWORD|PWD)");

  private ScriptRedactor() {}

  static String maskStrings(String sql) {
    StringBuilder masked = new StringBuilder();
    Lexer lexer = new Lexer(sql);
    int copied = 0;
    for (Lexeme next = lexer.next(); next.kind() != Lexeme.Kind.END; next = lexer.next()) {
      if (next.isString()) {
        masked.append(sql, copied, next.start()).append(MASK);
        copied = next.end();
      }
    }
    return Redactor.redact(masked.append(sql, copied, sql.length()).toString());
  }

  static String maskProcedure(String definition) {
    return PASSES_STRINGS_ON.matcher(definition).find()
        ? maskStrings(definition)
        : Redactor.redact(definition);
  }

  /** The quotes may be what is wrong, so nothing after the first is trusted to be code. */
  static String maskRefused(String sql) {
    int quote = sql.indexOf('\'');
    return quote >= 0 && PASSES_STRINGS_ON.matcher(sql).find()
        ? Redactor.redact(sql.substring(0, quote) + MASK)
        : Redactor.redact(sql);
  }
}
