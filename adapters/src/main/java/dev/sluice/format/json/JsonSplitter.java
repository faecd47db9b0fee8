package dev.sluice.format.json;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.Block;
import dev.sluice.format.text.RowFinder;
import dev.sluice.format.text.Words;

/** Finds where each row of a JSON file ends, without parsing it. */
final class JsonSplitter extends RowFinder {
  /** How a file separates its rows. */
  enum Framing {
    /** One to a line, so that a damaged row harms no other. */
    LINES,
    /** One after another, each over several lines. */
    DOCUMENTS,
    /** The elements of an array, whose opening bracket has been blanked out. */
    ARRAY
  }

  private final Framing framing;

  JsonSplitter(String file, Framing framing) {
    super(file);
    this.framing = framing;
  }

  @Override
  protected boolean split(Block text, int from) {
    byte[] bytes = text.bytes();
    int at = from;
    int breaks = 0;
    for (; at < text.end() && isBlank(bytes[at]); at++) {
      breaks += endsLine(bytes, at) ? 1 : 0;
    }
    beginRow(at, breaks);
    if (framing == Framing.LINES) {
      return endAtLineBreak(text, Words.findLineBreak(bytes, at), 0);
    }
    int depth = 0;
    for (breaks = 0; at < text.end(); at++) {
      byte next = bytes[at];
      if (next == '"') {
        at = closingQuote(text, at);
      } else if (depth == 0 && framing == Framing.ARRAY && (next == ',' || next == ']')) {
        return endElement(text, at, breaks);
      } else if (next == '{' || next == '[') {
        depth++;
      } else if (next == '}' || next == ']') {
        depth = Math.max(0, depth - 1);
      } else if (next <= '\r' && endsLine(bytes, at)) {
        if (depth == 0 && framing == Framing.DOCUMENTS) {
          return endAtLineBreak(text, at, breaks);
        }
        breaks++;
      }
    }
    if (text.ending() == Block.Ending.OPEN) {
      return false;
    }
    if (depth > 0 || framing == Framing.ARRAY) {
      throw notClosed();
    }
    return endRow(text.end(), text.end(), breaks);
  }

  private int closingQuote(Block text, int opening) {
    byte[] bytes = text.bytes();
    int at = opening + 1;
    while (at < text.end() && bytes[at] != '"') {
      if (bytes[at] == '\n') {
        throw damaged("has a string that is not closed on its line");
      }
      at += bytes[at] == '\\' ? 2 : 1;
    }
    return at;
  }

  private boolean endElement(Block text, int at, int breaks) {
    if (text.bytes()[at] == ',') {
      if (at + 1 == text.end() && text.ending() == Block.Ending.FILE) {
        throw notClosed();
      }
      return (at + 1 < text.end() || text.ending() == Block.Ending.ROW)
          && endRow(at, at + 1, breaks);
    }
    for (int after = at + 1; after < text.end(); after++) {
      if (!isBlank(text.bytes()[after])) {
        throw damaged(
            "ends the file's array, yet more text follows. A file holds one array, or one object to a line");
      }
    }
    return text.ending() != Block.Ending.OPEN && endRow(at, text.end(), breaks);
  }

  private static boolean isBlank(byte value) {
    return value == ' ' || value == '\t' || value == '\n' || value == '\r';
  }

  private SluiceException notClosed() {
    return damaged(
        "is inside an array or object that is never closed. The file may be cut short: write it again");
  }

  private SluiceException damaged(String problem) {
    return new SluiceException(
        ErrorCode.BAD_FILE, "The JSON at %s %s.".formatted(place(), problem));
  }

  @Override
  protected String longRowAdvice() {
    return "Look for a bracket that is never closed, or save the rows as JSON Lines or as one array.";
  }
}
