package dev.sluice.sql.parse;

import dev.sluice.error.SluiceException;
import dev.sluice.sql.parse.generated.GrammarConstants;
import dev.sluice.sql.parse.generated.ParseException;
import dev.sluice.sql.parse.generated.Token;
import dev.sluice.sql.parse.support.Errors;
import java.util.Arrays;
import java.util.List;

/** Words the generated parser's failures. Their own message quotes tokens, so it is not kept. */
final class SyntaxErrors {
  private static final int MOST_EXPECTED = 4;

  private SyntaxErrors() {}

  static SluiceException translate(ParseException failure) {
    // A sequence longer than one is a lookahead that matched all but its last token.
    int reach =
        Arrays.stream(failure.expectedTokenSequences).mapToInt(s -> s.length).max().orElse(1);
    Token culprit = failure.currentToken.next;
    for (int i = 1; i < reach && culprit.next != null; i++) {
      culprit = culprit.next;
    }
    List<Integer> kinds =
        Arrays.stream(failure.expectedTokenSequences)
            .filter(sequence -> sequence.length == reach)
            .map(sequence -> sequence[reach - 1])
            .distinct()
            .toList();
    List<String> expected =
        kinds.stream().filter(kind -> !isImplied(kind, kinds)).map(SyntaxErrors::describe).toList();
    return Errors.syntax(culprit, expected.size() > MOST_EXPECTED ? List.of() : expected);
  }

  /** Whether the kind is only another way to write a name or a string that is also expected. */
  private static boolean isImplied(int kind, List<Integer> expected) {
    String spelling = Vocabulary.spelling(kind);
    boolean name =
        kind == GrammarConstants.QUOTED_IDENTIFIER
            || (Character.isUpperCase(spelling.charAt(0)) && !Vocabulary.isReserved(spelling));
    return name
        ? expected.contains(GrammarConstants.IDENTIFIER)
        : kind == GrammarConstants.NATIONAL_STRING || kind == GrammarConstants.RESERVED_WORD;
  }

  private static String describe(int kind) {
    if (kind == GrammarConstants.EOF) {
      return "the end of the text";
    }
    String spelling = Vocabulary.spelling(kind);
    return Character.isLetter(spelling.charAt(0)) ? spelling : "'" + spelling + "'";
  }
}
