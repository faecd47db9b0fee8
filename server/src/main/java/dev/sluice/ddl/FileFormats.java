package dev.sluice.ddl;

import com.google.common.collect.Maps;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.FileFormat.Codec;
import dev.sluice.catalog.Header;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Option;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** CREATE and ALTER EXTERNAL FILE FORMAT. */
final class FileFormats {
  private static final String FORMAT_TYPE = "FORMAT_TYPE";
  private static final String FORMAT_OPTIONS = "FORMAT_OPTIONS";
  private static final String COMPRESSION = "DATA_COMPRESSION";
  private static final List<String> TEXT_OPTIONS =
      List.of(
          "FIELD_TERMINATOR",
          "STRING_DELIMITER",
          "FIRST_ROW",
          "USE_TYPE_DEFAULT",
          "DATE_FORMAT",
          "ENCODING",
          "PARSER_VERSION");
  private static final FileFormat.Text DEFAULT_TEXT =
      new FileFormat.Text(null, null, 1, false, null, FileFormat.Encoding.UTF8, null);

  private FileFormats() {}

  static void create(Definition.Create create, DefinitionContext context) {
    Header header = new Names(context).newHeader(create.kind(), create.name());
    Options options = options(create.options());
    FileFormat.Type type = type(options).orElseThrow(options.missing(FORMAT_TYPE));
    FileFormat.Text text = type == FileFormat.Type.DELIMITEDTEXT ? DEFAULT_TEXT : null;
    context.edit().put(define(header, options, new FileFormat(header, type, null, text)));
  }

  /** Options that are left out, also inside FORMAT_OPTIONS, keep their values. */
  static void alter(Definition.Alter alter, DefinitionContext context) {
    FileFormat old = (FileFormat) new Names(context).require(alter.kind(), alter.name());
    Options options = options(alter.options());
    if (type(options).orElse(old.type()) != old.type()) {
      throw options.error(FORMAT_TYPE, "FORMAT_TYPE cannot be altered. Create another format.");
    }
    context.edit().put(define(context.edit().modifiedHeader(old), options, old));
  }

  private static Options options(List<Option> given) {
    // The type comes first, so that an RCFILE format is refused as such and not for its options.
    List<Option> types = given.stream().filter(o -> o.name().text().equals(FORMAT_TYPE)).toList();
    new Options("EXTERNAL FILE FORMAT", types, List.of(FORMAT_TYPE))
        .refuseValues(
            FORMAT_TYPE,
            List.of("DELTA", "ORC", "RCFILE", "JSON"),
            "Use PARQUET or DELIMITEDTEXT.");
    return new Options(
        "EXTERNAL FILE FORMAT",
        given,
        List.of(FORMAT_TYPE, FORMAT_OPTIONS, COMPRESSION),
        Map.of("SERDE_METHOD", "It belongs to RCFILE formats."));
  }

  private static Optional<FileFormat.Type> type(Options options) {
    return options.choice(FORMAT_TYPE, FileFormat.Type.class);
  }

  private static FileFormat define(Header header, Options options, FileFormat defaults) {
    Codec codec = codec(options).orElse(defaults.codec());
    Optional<List<Option>> given = options.group(FORMAT_OPTIONS);
    FileFormat.Text oldText = defaults.text();
    if (oldText == null) {
      if (given.isPresent()) {
        throw options.error(
            FORMAT_OPTIONS, "FORMAT_OPTIONS apply to DELIMITEDTEXT only. Leave them out.");
      }
      return new FileFormat(header, defaults.type(), codec, null);
    }
    if (codec == Codec.SNAPPY) {
      throw options.error(
          COMPRESSION,
          "DATA_COMPRESSION of text cannot be SnappyCodec. Use '%s'."
              .formatted(Codec.GZIP.className()));
    }
    Options textOptions = new Options(FORMAT_OPTIONS, given.orElse(List.of()), TEXT_OPTIONS);
    FileFormat format = new FileFormat(header, defaults.type(), codec, text(textOptions, oldText));
    try {
      ExternalTables.encoding(format);
    } catch (SluiceException e) {
      // The reader has the last word on what it can read. Its messages begin with the option.
      throw textOptions.place(
          TEXT_OPTIONS.stream().filter(e.problem()::startsWith).findAny().orElse(""), e);
    }
    return format;
  }

  private static Optional<Codec> codec(Options options) {
    options.refuseValues(
        COMPRESSION,
        List.of("org.apache.hadoop.io.compress.DefaultCodec"),
        "Use '%s'.".formatted(Codec.GZIP.className()));
    Map<String, Codec> byName = Maps.uniqueIndex(List.of(Codec.values()), Codec::className);
    return options.choice(COMPRESSION, List.copyOf(byName.keySet())).map(byName::get);
  }

  private static FileFormat.Text text(Options options, FileFormat.Text defaults) {
    return new FileFormat.Text(
        options.string("FIELD_TERMINATOR").orElse(defaults.fieldTerminator()),
        options.string("STRING_DELIMITER").orElse(defaults.stringDelimiter()),
        options.wholeNumber("FIRST_ROW", 1, 15).orElse(defaults.firstRow()),
        options
            .choice("USE_TYPE_DEFAULT", List.of("TRUE", "FALSE"))
            .map("TRUE"::equals)
            .orElse(defaults.useTypeDefault()),
        options.string("DATE_FORMAT").orElse(defaults.dateFormat()),
        options.choice("ENCODING", FileFormat.Encoding.class).orElse(defaults.encoding()),
        options.string("PARSER_VERSION").orElse(defaults.parserVersion()));
  }
}
