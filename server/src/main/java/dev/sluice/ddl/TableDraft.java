package dev.sluice.ddl;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.Scope;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.TextFormat;
import dev.sluice.format.text.TextOption;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.sql.ast.Statement;
import java.nio.charset.StandardCharsets;
import java.util.EnumMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Writes the DDL of an external table that reads what an OPENROWSET inferred. */
record TableDraft(Statement.DraftTable request, FileTable files, Catalog catalog, Scope scope) {
  private static final Set<TextOption> UNQUOTED =
      Set.of(
          TextOption.FIRST_ROW,
          TextOption.FOOTER_ROWS,
          TextOption.HEADER_ROW,
          TextOption.SKIP_EMPTY_ROWS,
          TextOption.TRIM_SPACES,
          TextOption.USE_TYPE_DEFAULT);

  /** With a new file format, unless the database has one that says the same. */
  String script() {
    Map<String, String> options = new LinkedHashMap<>();
    textOptions()
        .forEach((option, value) -> options.put(option.nameIn(OptionSyntax.FILE_FORMAT), value));
    Optional<String> existing =
        catalog.dependents(FileFormat.class, scope.databaseId()).stream()
            .filter(
                format ->
                    format.type() == type()
                        && format.codec() == null
                        && format.options().equals(options))
            .map(FileFormat::name)
            .findFirst();
    String format = existing.orElseGet(this::newFormatName);
    return (existing.isPresent() ? "" : createFormat(format) + "\n") + createTable(format);
  }

  private String createFormat(String name) {
    String options =
        textOptions().entrySet().stream()
            .map(
                option ->
                    option.getKey().nameIn(OptionSyntax.FILE_FORMAT)
                        + " = "
                        + (UNQUOTED.contains(option.getKey())
                            ? option.getValue()
                            : string(option.getValue())))
            .collect(joining(",\n  "));
    return "CREATE EXTERNAL FILE FORMAT %s WITH (FORMAT_TYPE = %s%s);\n"
        .formatted(
            quoted(name),
            type(),
            options.isEmpty() ? "" : ", FORMAT_OPTIONS (\n  " + options + "\n)");
  }

  private String createTable(String format) {
    return "CREATE EXTERNAL TABLE %s (\n%s\n) WITH (LOCATION = %s, DATA_SOURCE = %s, FILE_FORMAT = %s);\n"
        .formatted(
            Stream.of(request.table().schema(), request.table().name())
                .filter(Objects::nonNull)
                .map(TableDraft::quoted)
                .collect(joining(".")),
            files.columns().stream()
                .map(column -> "  " + quoted(column.name()) + " " + column.type())
                .collect(joining(",\n")),
            string(request.location()),
            quoted(request.source().text()),
            quoted(format));
  }

  private FileFormat.Type type() {
    if (files.format() instanceof FileEncoding.Text) {
      return FileFormat.Type.DELIMITEDTEXT;
    }
    if (files.format() instanceof FileEncoding.Json) {
      return FileFormat.Type.JSON;
    }
    return files.format() instanceof FileEncoding.Delta
        ? FileFormat.Type.DELTA
        : FileFormat.Type.PARQUET;
  }

  private Map<TextOption, String> textOptions() {
    Map<TextOption, String> options = new EnumMap<>(TextOption.class);
    if (files.format() instanceof FileEncoding.Json json) {
      options.putAll(json.format().text().stated());
    } else if (files.format() instanceof FileEncoding.Text text) {
      TextFormat format = text.format();
      options.putAll(format.stated());
      // A file format has other defaults for these than OPENROWSET.
      options.put(TextOption.FIELD_TERMINATOR, visible(format.fieldTerminator()));
      options.put(TextOption.QUOTE, visible(format.quote()));
    }
    options.replaceAll(
        (option, value) -> UNQUOTED.contains(option) ? Ascii.toUpperCase(value) : value);
    return options;
  }

  private String newFormatName() {
    String base = request.table().name() + "_format";
    String name = base;
    for (int number = 2;
        catalog.find(FileFormat.class, scope.databaseId(), name).isPresent();
        number++) {
      name = base + number;
    }
    return name;
  }

  private static String visible(String delimiter) {
    if (delimiter.equals("\t")) {
      return "\\t";
    }
    return delimiter.chars().anyMatch(Character::isISOControl)
        ? "0x" + HexFormat.of().formatHex(delimiter.getBytes(StandardCharsets.UTF_8))
        : delimiter;
  }

  private static String quoted(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  private static String string(String text) {
    return "'" + text.replace("'", "''") + "'";
  }
}
