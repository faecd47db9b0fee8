package dev.sluice.sql.ast;

import java.util.List;

/**
 * One entry of an option list.
 *
 * @param name upper case; the words of {@code CLUSTERED COLUMNSTORE INDEX} are joined by a blank
 * @param value the text of a string without its quotes; otherwise as written
 * @param children the entries of a {@link Form#GROUP}
 */
public record Option(Identifier name, Form form, String value, List<Option> children) {
  /** How the value was written. */
  public enum Form {
    /** {@code LOCATION = 'x'}. */
    STRING,
    /** {@code REJECT_VALUE = 2.5}, {@code MAXDOP 4}. */
    NUMBER,
    /** {@code TYPE = HADOOP}, {@code CREDENTIAL = [my key]}. */
    WORD,
    /** {@code FORMAT_OPTIONS (...)}. */
    GROUP,
    /** {@code HEAP}, {@code HASH JOIN}: the value is empty. */
    FLAG,
    /** {@code DISTRIBUTION = HASH(a, b)}, {@code PARTITION (...)}: the value is the source text. */
    CLAUSE
  }

  /** Leaves out the value, which may be a secret. */
  @Override
  public String toString() {
    return name.text();
  }
}
