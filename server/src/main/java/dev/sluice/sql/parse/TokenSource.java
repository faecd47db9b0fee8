package dev.sluice.sql.parse;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.parse.generated.Grammar;
import dev.sluice.sql.parse.generated.GrammarConstants;
import dev.sluice.sql.parse.generated.Token;
import dev.sluice.sql.parse.generated.TokenManager;
import dev.sluice.sql.parse.support.Errors;
import dev.sluice.sql.parse.support.Lexeme;
import dev.sluice.sql.parse.support.Limits;
import java.util.ArrayDeque;
import java.util.Deque;

/** Feeds the generated parser, and stops it before it nests too deeply. */
final class TokenSource implements TokenManager {
  /** Well beyond the grammar's longest lookahead. */
  private static final int LINKED_TOKENS = 64;

  private final Lexer lexer;
  private final Deque<Token> recent = new ArrayDeque<>();
  private int depth;
  private boolean afterSecretName;

  /** A stray quote spills a secret into the tokens after it, up to the statement's end. */
  private boolean afterSecret;

  private final Grammar grammar;

  private TokenSource(String sql) {
    lexer = new Lexer(sql);
    grammar = new Grammar(this);
  }

  /** A parser that reads the text. */
  static Grammar grammarOver(String sql) {
    return new TokenSource(sql).grammar;
  }

  @Override
  public Token getNextToken() {
    Lexeme lexeme = lexer.next();
    while (lexeme.kind() == Lexeme.Kind.COMMENT) {
      lexeme = lexer.next();
    }
    if (lexeme.kind() == Lexeme.Kind.UNCLOSED) {
      throw unclosed(lexeme);
    }
    Token token = new Token(Vocabulary.kindOf(lexeme), lexeme.text());
    token.locate(lexeme, mayBeSecret(lexeme));
    switch (token.kind) {
      case GrammarConstants.LPAREN, GrammarConstants.LBRACE -> depth++;
      case GrammarConstants.RPAREN, GrammarConstants.RBRACE -> depth--;
      default -> {}
    }
    if (depth + grammar.depth() > Limits.NESTING) {
      throw Errors.tooDeep(token);
    }
    if (lexeme.kind() == Lexeme.Kind.GO && token.image.length() > "GO".length()) {
      throw Errors.unsupported("GO with a count", token);
    }
    unlinkOldest(token);
    return token;
  }

  /** Each token points to the next, so one that the parser still holds would keep them all. */
  private void unlinkOldest(Token newest) {
    recent.add(newest);
    if (recent.size() > LINKED_TOKENS) {
      recent.remove().next = null;
    }
  }

  private boolean mayBeSecret(Lexeme lexeme) {
    boolean inValue = afterSecret || (afterSecretName && lexeme.kind() != Lexeme.Kind.SYMBOL);
    boolean startsValue =
        (afterSecretName && (lexeme.is("=") || lexeme.isString())) || lexeme.endsBeforeSecret();
    boolean ends = lexeme.kind() == Lexeme.Kind.GO || endsStatement(lexeme);
    afterSecret = (afterSecret || startsValue) && !ends;
    afterSecretName = lexeme.isSecretName();
    return inValue;
  }

  /** Connection strings hold semicolons too, but with no blank after them. */
  private static boolean endsStatement(Lexeme lexeme) {
    return lexeme.is(";")
        && lexeme.end() < lexeme.source().length()
        && Character.isWhitespace(lexeme.source().charAt(lexeme.end()));
  }

  private static SluiceException unclosed(Lexeme lexeme) {
    String problem =
        switch (lexeme.source().charAt(lexeme.start())) {
          case '/' -> "A comment is not closed. End it with */.";
          case '[' -> "A name is not closed. End it with ].";
          case '"' -> "A name is not closed. End it with \".";
          default -> "A string is not closed. End it with ', and double each ' inside it.";
        };
    return new SluiceException(ErrorCode.SYNTAX, problem).at(Errors.position(lexeme.pos()));
  }
}
