package dev.sluice.ddl;

import com.google.common.primitives.Ints;
import dev.sluice.catalog.Database;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.format.text.TextFormat;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.json.JsonPath;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** The WITH clause of OPENROWSET: what each column reads. */
final class RowsetColumns {
  private RowsetColumns() {}

  /**
   * The predicate tells whether a name is a partition key. It lists files, so it is seldom asked.
   */
  static FileTable declare(
      FileTable table, List<OpenRowset.Field> fields, Database database, Predicate<String> isKey) {
    List<Column> columns =
        Columns.declared(fields.stream().map(OpenRowset.Field::column).toList(), database);
    boolean numbered =
        table.format() instanceof FileEncoding.Text text
            && !text.format().headerRow()
            && fields.stream().anyMatch(field -> field.place() != null);
    List<ColumnOrigin> origins = new ArrayList<>();
    for (OpenRowset.Field field : fields) {
      Option place = field.place();
      if (place != null) {
        try {
          origins.add(origin(place, table.format()));
        } catch (SluiceException e) {
          throw e.at(place.name().position());
        }
      } else if (numbered && !isKey.test(field.column().name().text())) {
        origins.add(new ColumnOrigin.Ordinal(origins.size() + 1));
      } else {
        origins.add(ColumnOrigin.IMPLIED);
      }
    }
    return table.withColumns(columns, origins);
  }

  private static ColumnOrigin origin(Option place, FileEncoding encoding) {
    if (place.form() == Option.Form.STRING) {
      ColumnOrigin.Nested path = JsonPath.parse(place.value()).asOrigin();
      return encoding instanceof FileEncoding.Text text ? heading(path, text.format()) : path;
    }
    Integer ordinal = Ints.tryParse(place.value());
    if (ordinal == null || ordinal < 1) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION, "A column's ordinal must be a whole number from 1.");
    }
    // Synapse too ignores ordinals where files name their columns.
    return encoding instanceof FileEncoding.Text
        ? new ColumnOrigin.Ordinal(ordinal)
        : ColumnOrigin.IMPLIED;
  }

  private static ColumnOrigin heading(ColumnOrigin.Nested path, TextFormat format) {
    if (format.headerRow()
        && path.steps().size() == 1
        && path.steps().get(0) instanceof ColumnOrigin.Member member) {
      return new ColumnOrigin.Named(member.name());
    }
    throw new SluiceException(
        ErrorCode.INVALID_OPTION,
        "In delimited text a path can only name a heading, as '$.name' with HEADER_ROW = TRUE."
            + " Give the field's ordinal instead.");
  }
}
