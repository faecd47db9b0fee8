package dev.sluice.sql.parse.support;

import dev.sluice.error.Position;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The base of the generated token class: ties a token to its lexeme. */
public class SourceToken {
  private Lexeme lexeme = new Lexeme(Lexeme.Kind.END, "", 0, 0, new SqlParserPos(1, 1));
  private boolean confidential;

  /**
   * Sets what this token stands for.
   *
   * @param mayBeSecret whether a message must not quote it
   */
  public final void locate(Lexeme source, boolean mayBeSecret) {
    lexeme = source;
    confidential = mayBeSecret;
  }

  public final Lexeme lexeme() {
    return lexeme;
  }

  final boolean isConfidential() {
    return confidential;
  }

  public final boolean is(String wordOrSymbol) {
    return lexeme.is(wordOrSymbol);
  }

  public final boolean isWord() {
    return lexeme.kind() == Lexeme.Kind.WORD;
  }

  public final boolean isSecretName() {
    return lexeme.isSecretName();
  }

  public final String value() {
    return lexeme.value();
  }

  public final SqlParserPos pos() {
    return lexeme.pos();
  }

  public final Position position() {
    return Errors.position(pos());
  }

  /** The source from this token to the end of {@code last}. */
  public final String textThrough(SourceToken last) {
    return lexeme.source().substring(lexeme.start(), last.lexeme.end());
  }
}
