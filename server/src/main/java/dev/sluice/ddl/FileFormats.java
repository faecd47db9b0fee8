package dev.sluice.ddl;

import com.google.common.collect.Maps;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.FileFormat.Codec;
import dev.sluice.catalog.Header;
import dev.sluice.error.SluiceException;
import dev.sluice.format.json.JsonFormat;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.TextFormat;
import dev.sluice.lake.FileEncoding;
import dev.sluice.sql.ast.Definition;
import dev.sluice.sql.ast.Option;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** CREATE and ALTER EXTERNAL FILE FORMAT. */
final class FileFormats {
  private static final String FORMAT_TYPE = "FORMAT_TYPE";
  private static final String FORMAT_OPTIONS = "FORMAT_OPTIONS";
  private static final String COMPRESSION = "DATA_COMPRESSION";

  /** The other two belong to the format as a whole, and to the table. */
  private static final List<String> TEXT_OPTIONS =
      OptionSyntax.FILE_FORMAT.optionNames().stream()
          .filter(name -> !name.equals(COMPRESSION) && !name.equals("TABLE_OPTIONS"))
          .toList();

  private FileFormats() {}

  static void create(Definition.Create create, DefinitionContext context) {
    Header header = new Names(context).newHeader(create.kind(), create.name());
    Options options = options(create.options());
    FileFormat.Type type = type(options).orElseThrow(options.missing(FORMAT_TYPE));
    context.edit().put(define(header, options, new FileFormat(header, type, null, Map.of())));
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
            FORMAT_TYPE, List.of("ORC", "RCFILE"), "Use PARQUET, DELTA, DELIMITEDTEXT or JSON.");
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
    if (defaults.type() != FileFormat.Type.DELIMITEDTEXT
        && defaults.type() != FileFormat.Type.JSON) {
      if (given.isPresent()) {
        throw options.error(
            FORMAT_OPTIONS, "FORMAT_OPTIONS apply to DELIMITEDTEXT and JSON only. Leave them out.");
      }
      return new FileFormat(header, defaults.type(), codec, Map.of());
    }
    if (codec == Codec.SNAPPY) {
      throw options.error(
          COMPRESSION,
          "DATA_COMPRESSION of text cannot be SnappyCodec. Use '%s'."
              .formatted(Codec.GZIP.className()));
    }
    Options textOptions = new Options(FORMAT_OPTIONS, given.orElse(List.of()), TEXT_OPTIONS);
    Map<String, String> stated = new HashMap<>(defaults.options());
    for (Option option : given.orElse(List.of())) {
      String name = option.name().text();
      if (!option.children().isEmpty() || option.form() == Option.Form.FLAG) {
        throw textOptions.error(name, name + " needs a value.");
      }
      stated.put(name, option.value());
    }
    FileFormat format = new FileFormat(header, defaults.type(), codec, stated);
    try {
      encoding(format);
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

  /** How the format's files are read. Fails if the reader cannot work with its options. */
  static FileEncoding encoding(FileFormat format) {
    Map<String, String> options = new HashMap<>(format.options());
    Codec codec = format.codec();
    if (codec != null) {
      options.put(COMPRESSION, codec.name());
    }
    return switch (format.type()) {
      case DELTA -> FileEncoding.Delta.LATEST;
      case PARQUET -> new FileEncoding.Parquet();
      case DELIMITEDTEXT -> new FileEncoding.Text(TextFormat.of(OptionSyntax.FILE_FORMAT, options));
      case JSON -> new FileEncoding.Json(JsonFormat.of(OptionSyntax.FILE_FORMAT, options));
    };
  }
}
