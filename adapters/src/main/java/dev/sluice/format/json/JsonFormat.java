package dev.sluice.format.json;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextOption;
import java.util.Map;
import java.util.Set;

/**
 * JSON Lines, or an array of objects; each file shows which it is.
 *
 * @param text the options that JSON shares with delimited text
 */
public record JsonFormat(TextFormat text) {
  private static final Set<TextOption> OPTIONS =
      Set.of(
          TextOption.DATE_FORMAT,
          TextOption.ENCODING,
          TextOption.DATA_FILE_TYPE,
          TextOption.COMPRESSION,
          TextOption.READ_OPTIONS);

  public JsonFormat {
    for (TextOption option : TextOption.values()) {
      if (text.states(option) && !OPTIONS.contains(option)) {
        throw new SluiceException(
            ErrorCode.INVALID_OPTION,
            text.nameOf(option) + " applies to delimited text, not to JSON. Leave it out.");
      }
    }
  }

  /** Like {@link TextFormat#of}. */
  public static JsonFormat of(OptionSyntax syntax, Map<String, String> options) {
    return new JsonFormat(TextFormat.of(syntax, options));
  }
}
