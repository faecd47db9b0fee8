package dev.sluice.format.json;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.format.text.Doubt;
import dev.sluice.format.text.FieldReader;
import dev.sluice.format.text.FileOpener;
import dev.sluice.format.text.RowConverter;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextOption;
import dev.sluice.format.text.TextTable;
import dev.sluice.format.text.ValueReader;
import dev.sluice.type.Column;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/** Opens the files of a JSON table. The field of a column is its index. */
public final class JsonFiles implements FileOpener {
  private final TextTable table;
  private final PathTree paths = new PathTree();
  private final List<FieldReader> readers = new ArrayList<>();

  public JsonFiles(TextTable table) {
    this.table = table;
    // As in that parser's text, "" is an empty string and not NULL.
    TextFormat format = table.format().with(TextOption.PARSER_VERSION, "2.0");
    ValueReader values = new ValueReader(format);
    for (int index = 0; index < table.columns().size(); index++) {
      Column column = table.columns().get(index);
      ColumnOrigin origin = table.origins().get(index);
      if (origin instanceof ColumnOrigin.FromPath) {
        continue;
      }
      if (origin instanceof ColumnOrigin.Ordinal) {
        throw new SluiceException(
            ErrorCode.INVALID_OPTION,
            "Column %s has an ordinal, but the values of JSON have names. Give a path such as '$.name'."
                .formatted(column.name()));
      }
      if (origin instanceof ColumnOrigin.Nested path) {
        paths.add(path.steps(), index);
      } else {
        paths.addName(
            origin instanceof ColumnOrigin.Named named ? named.name() : column.name(), index);
      }
      readers.add(new FieldReader(column, index, index, format, values));
    }
  }

  @Override
  public OpenFile open(TextFile file, InputStream text, Doubt.Sink doubts) throws IOException {
    JsonInput input = JsonInput.open(file.name(), text);
    List<FieldReader> fromRows =
        readers.stream().filter(reader -> !file.given().contains(reader.index())).toList();
    return new OpenFile(
        input.blocks(),
        targets ->
            new JsonRowParser(
                table,
                input.newSplitter(),
                paths,
                fromRows,
                new RowConverter(fromRows, file.fromPath(), table.strict(), targets),
                doubts));
  }
}
