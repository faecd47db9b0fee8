package dev.sluice.format;

import dev.sluice.type.DataType;
import java.util.List;

/** Where a column of a file table gets its values. */
public sealed interface ColumnOrigin {
  ColumnOrigin IMPLIED = new Implied();

  /**
   * Nothing was said. The column is the key=value folders' key of its name, if there is one.
   * Otherwise it goes by its name where files name their fields (Parquet, JSON, text with a header
   * row), and elsewhere, as on Hadoop sources, by its place among such columns.
   */
  record Implied() implements ColumnOrigin {}

  /** The field of this name, whatever the column is called. */
  record Named(String name) implements ColumnOrigin {}

  /** The field at this place, counted from 1. */
  record Ordinal(int position) implements ColumnOrigin {}

  /**
   * A value inside a row, as in {@code strict $.a.b[0]}. Without steps it is the whole row.
   *
   * @param written for messages
   * @param strict whether a row without the value is an error rather than NULL
   */
  record Nested(String written, List<Step> steps, boolean strict) implements ColumnOrigin {
    public Nested {
      steps = List.copyOf(steps);
    }
  }

  /** One step of a {@link Nested} path. */
  sealed interface Step {}

  record Member(String name) implements Step {}

  /** An array's element, counted from 0. */
  record Element(int index) implements Step {}

  /** Text from the file's path, the same for all its rows. */
  sealed interface FromPath extends ColumnOrigin {
    DataType TYPE = DataType.nvarchar(1024);
  }

  /** {@code filename()}. */
  record FileName() implements FromPath {}

  /**
   * {@code filepath()}.
   *
   * @param relative whether it is counted from the table's root, rather than a full URL
   */
  record FilePath(boolean relative) implements FromPath {}

  /** {@code filepath(n)}: what the location's nth run of stars matched, counted from 1. */
  record Wildcard(int number) implements FromPath {}
}
