package dev.sluice.cli;

import java.util.regex.Pattern;

/**
 * The part of a script between two GO lines.
 *
 * @param firstLine its place in the script, from 1
 */
record Batch(String sql, long firstLine) {
  private static final Pattern POSITION = Pattern.compile("\\(line (\\d{1,10})(, column \\d+\\))$");

  /** The gateway's message, with the line it ends on counted from the top of the script. */
  String locate(String message) {
    return POSITION
        .matcher(message)
        .replaceFirst(found -> "(line " + (Long.parseLong(found.group(1)) + firstLine - 1) + "$2");
  }
}
