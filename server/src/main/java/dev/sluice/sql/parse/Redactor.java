package dev.sluice.sql.parse;

import dev.sluice.sql.parse.support.Lexeme;
import dev.sluice.sql.parse.support.Lexeme.Kind;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Masks the secrets in SQL text, whether or not it parses. When in doubt it masks more. */
final class Redactor {
  private static final String MASK = "***";

  /** In a comment, a connection string or dynamic SQL: all that follows is masked. */
  private static final Pattern EMBEDDED_SECRET =
      Pattern.compile(
          "(?i)(?:SECRET|PASSWORD|CONNECTION_OPTIONS|PWD|ACCOUNTKEY|SHAREDACCESSSIGNATURE)\\s*+=");

  private static final Pattern SIGNATURE =
      Pattern.compile("(?i)(?<![a-z])(?:sig|signature)(?:=|%3D)");

  private final String sql;
  private final Lexer lexer;
  private final StringBuilder masked = new StringBuilder();
  private int copied;

  /** Where in {@link #masked} the first secret value starts, or -1. */
  private int firstSecret = -1;

  private Redactor(String sql) {
    this.sql = sql;
    this.lexer = new Lexer(sql);
  }

  static String redact(String sql) {
    return new Redactor(sql).run();
  }

  private String run() {
    Lexeme lexeme = lexer.next();
    while (lexeme.kind() != Kind.END) {
      if (lexeme.kind() == Kind.UNCLOSED && firstSecret >= 0) {
        // The quotes do not pair up, so there is no telling where that secret ended.
        return masked.substring(0, firstSecret) + "'" + MASK + "'";
      }
      maskInside(lexeme);
      lexeme = namesSecret(lexeme) ? maskValue() : lexer.next();
    }
    return masked.append(sql, copied, sql.length()).toString();
  }

  private static boolean namesSecret(Lexeme lexeme) {
    return lexeme.isSecretName()
        || (lexeme.kind() == Kind.QUOTED_NAME && new Lexer(lexeme.value()).next().isSecretName());
  }

  /** Masks the value that follows a secret's name, if one does, and returns the next lexeme. */
  private Lexeme maskValue() {
    Lexeme value = lexer.next();
    boolean assigned = false;
    while (value.is("=") || value.kind() == Kind.COMMENT) {
      assigned |= value.is("=");
      maskInside(value);
      value = lexer.next();
    }
    boolean quoted = value.isString() || value.kind() == Kind.UNCLOSED;
    if (value.kind() == Kind.END || !(assigned || quoted)) {
      return value;
    }
    // A value with a stray quote, or with none, is several lexemes that touch.
    Lexeme last = value;
    Lexeme next = lexer.next();
    while (next.kind() != Kind.END && next.start() == last.end() && !endsValue(last, next)) {
      last = next;
      next = lexer.next();
    }
    if (firstSecret < 0) {
      firstSecret = masked.length() + value.start() - copied;
    }
    replace(value.start(), last.end(), "'" + MASK + "'");
    return next;
  }

  private boolean endsValue(Lexeme last, Lexeme next) {
    boolean beforeBlank =
        next.end() == sql.length() || Character.isWhitespace(sql.charAt(next.end()));
    return (next.is(",") || next.is(")") || next.is(";")) && (last.isString() || beforeBlank);
  }

  private void maskInside(Lexeme lexeme) {
    int closing =
        switch (lexeme.kind()) {
          case STRING, NATIONAL_STRING, QUOTED_NAME -> 1;
          case COMMENT -> sql.startsWith("/*", lexeme.start()) ? 2 : 0;
          case UNCLOSED -> 0;
          default -> -1;
        };
    if (closing >= 0) {
      int end = lexeme.end() - closing;
      replace(lexeme.start(), end, maskText(sql.substring(lexeme.start(), end)));
    }
  }

  private static String maskText(String text) {
    int keep = text.length();
    Matcher secret = EMBEDDED_SECRET.matcher(text);
    if (secret.find()) {
      keep = secret.end();
    }
    Matcher signature = SIGNATURE.matcher(text);
    if (signature.find()) {
      int query = text.indexOf('?');
      keep = Math.min(keep, query >= 0 && query < signature.start() ? query + 1 : signature.end());
    }
    return maskLogins(text, keep) + (keep < text.length() ? MASK : "");
  }

  /** The first {@code keep} characters, without a URL's user:password. container@account stays. */
  private static String maskLogins(String text, int keep) {
    int scheme = text.indexOf("://");
    int at = text.lastIndexOf('@');
    while (scheme >= 0 && scheme < keep) {
      int user = scheme + "://".length();
      int colon = user;
      while (colon < at && ":/@".indexOf(text.charAt(colon)) < 0) {
        colon++;
      }
      if (colon < at && text.charAt(colon) == ':') {
        return text.substring(0, Math.min(user, keep))
            + MASK
            + text.substring(Math.min(at, keep), keep);
      }
      scheme = text.indexOf("://", user);
    }
    return text.substring(0, keep);
  }

  private void replace(int start, int end, String replacement) {
    masked.append(sql, copied, start).append(replacement);
    copied = end;
  }
}
