package dev.sluice.format.text;

/** Rows that are read but not refused, yet may not be what the user meant. */
public enum Doubt {
  HEADING,
  QUOTES,
  EXTRA_FIELDS,
  SHORT_ROW,
  UNKNOWN_COLUMN,
  BLANK_LINE,
  EMPTY_ROW,
  DAY_OR_MONTH,
  FOOTER;

  /** Takes the doubts about one file. Of each kind, the table's earliest becomes a warning. */
  public interface Sink {
    void raise(Doubt doubt, long line, String remark);
  }
}
