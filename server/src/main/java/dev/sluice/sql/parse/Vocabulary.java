package dev.sluice.sql.parse;

import dev.sluice.sql.parse.generated.GrammarConstants;
import dev.sluice.sql.parse.support.Lexeme;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The grammar's token kinds, by their spelling. */
final class Vocabulary {
  private static final Set<String> RESERVED = readReservedWords();
  private static final Map<String, Integer> KINDS =
      IntStream.range(1, GrammarConstants.tokenImage.length)
          .boxed()
          .collect(Collectors.toUnmodifiableMap(Vocabulary::spelling, kind -> kind));

  private Vocabulary() {}

  static int kindOf(Lexeme lexeme) {
    return switch (lexeme.kind()) {
      case WORD -> kindOfWord(lexeme.keyword());
      case SYMBOL -> KINDS.getOrDefault(lexeme.text(), GrammarConstants.STRAY_CHARACTER);
      case QUOTED_NAME -> GrammarConstants.QUOTED_IDENTIFIER;
      case VARIABLE -> GrammarConstants.VARIABLE;
      case STRING -> GrammarConstants.QUOTED_STRING;
      case NATIONAL_STRING -> GrammarConstants.NATIONAL_STRING;
      case INTEGER -> GrammarConstants.UNSIGNED_INTEGER_LITERAL;
      case FRACTION -> GrammarConstants.FRACTION_LITERAL;
      case MONEY -> GrammarConstants.MONEY_LITERAL;
      case BINARY -> GrammarConstants.BINARY_LITERAL;
      case GO -> GrammarConstants.END_OF_BATCH;
      case END -> GrammarConstants.EOF;
      case COMMENT, UNCLOSED -> throw new IllegalArgumentException("Not a token: " + lexeme);
    };
  }

  /** A keyword or a symbol; for other kinds, a description such as "a string". */
  static String spelling(int kind) {
    String image = GrammarConstants.tokenImage[kind];
    return image.substring(1, image.length() - 1);
  }

  static boolean isReserved(String word) {
    return RESERVED.contains(word);
  }

  private static int kindOfWord(String word) {
    return KINDS.getOrDefault(
        word, isReserved(word) ? GrammarConstants.RESERVED_WORD : GrammarConstants.IDENTIFIER);
  }

  private static Set<String> readReservedWords() {
    try (InputStream words = Vocabulary.class.getResourceAsStream("reserved-words.txt")) {
      return Set.of(new String(words.readAllBytes(), StandardCharsets.UTF_8).split("\\s+"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
