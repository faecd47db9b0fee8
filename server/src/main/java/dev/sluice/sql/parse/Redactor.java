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

  /** A user and a colon. The container of container@account has no colon. */
  private static final Pattern LOGIN = Pattern.compile("://([^:/]*+):");

  private final String sql;
  private final Lexer lexer;
  private final StringBuilder masked = new StringBuilder();
  private int copied;
  private boolean quotesAreBroken;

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
      quotesAreBroken |= lexeme.kind() == Kind.UNCLOSED;
      maskInside(lexeme);
      if (namesSecret(lexeme)) {
        lexeme = maskValue(followsEncryptionBy(lexeme));
      } else if (startsBareUrl(lexeme) || lexeme.endsBeforeSecret()) {
        lexeme = maskRun(lexer.next());
      } else {
        lexeme = lexer.next();
      }
    }
    if (quotesAreBroken && firstSecret >= 0) {
      // There is no telling where that secret ended.
      return masked.substring(0, firstSecret) + "'" + MASK + "'";
    }
    return masked.append(sql, copied, sql.length()).toString();
  }

  private boolean followsEncryptionBy(Lexeme lexeme) {
    String lead = "CRYPTION BY ";
    return sql.regionMatches(true, lexeme.start() - lead.length(), lead, 0, lead.length());
  }

  private boolean startsBareUrl(Lexeme lexeme) {
    return lexeme.kind() == Kind.WORD && sql.startsWith("://", lexeme.end());
  }

  private static boolean namesSecret(Lexeme lexeme) {
    return lexeme.isSecretName()
        || (lexeme.kind() == Kind.QUOTED_NAME && new Lexer(lexeme.value()).next().isSecretName());
  }

  /** Masks the value that follows a secret's name, if one does, and returns the next lexeme. */
  private Lexeme maskValue(boolean afterEncryptionBy) {
    Lexeme value = lexer.next();
    boolean assigned = false;
    while (value.is("=") || value.kind() == Kind.COMMENT) {
      assigned |= value.is("=");
      maskInside(value);
      value = lexer.next();
    }
    boolean quoted = value.isString() || value.kind() == Kind.UNCLOSED;
    return assigned || quoted || afterEncryptionBy ? maskRun(value) : value;
  }

  /** A value with a stray quote, or with none, is several lexemes that touch. */
  private Lexeme maskRun(Lexeme value) {
    if (value.kind() == Kind.END) {
      return value;
    }
    Lexeme last = value;
    Lexeme next = lexer.next();
    while (continuesValue(last, next)) {
      quotesAreBroken |= last.isString() && next.start() == last.end() && !next.is("+");
      last = next;
      next = lexer.next();
    }
    if (firstSecret < 0) {
      firstSecret = masked.length() + value.start() - copied;
    }
    replace(value.start(), last.end(), "'" + MASK + "'");
    return next;
  }

  private boolean continuesValue(Lexeme last, Lexeme next) {
    if (next.isString() || next.is("+")) {
      return true;
    }
    return next.kind() != Kind.END && next.start() == last.end() && !endsValue(last, next);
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

  private static String maskText(String original) {
    String text = maskLogin(original);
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
    return keep < text.length() ? text.substring(0, keep) + MASK : text;
  }

  /** Masks from a URL's user up to the last at sign, as a password may hold one too. */
  private static String maskLogin(String text) {
    int at = text.lastIndexOf('@');
    Matcher login = LOGIN.matcher(text).region(0, Math.max(at, 0));
    return login.find() ? text.substring(0, login.start(1)) + MASK + text.substring(at) : text;
  }

  private void replace(int start, int end, String replacement) {
    masked.append(sql, copied, start).append(replacement);
    copied = end;
  }
}
