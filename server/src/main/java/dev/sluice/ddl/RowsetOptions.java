package dev.sluice.ddl;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.json.JsonFormat;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.RejectPolicy;
import dev.sluice.format.text.TextFormat;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FormatName;
import dev.sluice.sql.ast.Option;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The options of one OPENROWSET. */
final class RowsetOptions {
  static final String DATA_SOURCE = "DATA_SOURCE";
  static final String ERROR_SOURCE = "ERRORFILE_DATA_SOURCE";
  private static final String ERROR_LOCATION = "ERRORFILE_LOCATION";
  private static final String ERROR_FILE = "ERRORFILE";
  private static final String FORMAT = "FORMAT";
  private static final String MAX_ERRORS = "MAXERRORS";
  private static final String READ_OPTIONS = "ROWSET_OPTIONS";
  private static final List<String> TEXT = OptionSyntax.OPENROWSET.optionNames();
  private static final List<String> KNOWN =
      Stream.of(
              List.of(DATA_SOURCE, FORMAT, MAX_ERRORS, ERROR_SOURCE, ERROR_LOCATION, ERROR_FILE),
              TEXT,
              DeltaOptions.NAMES)
          .flatMap(List::stream)
          .toList();
  private static final String WHOLE_FILE =
      "To read a file as one value, use FORMAT = 'CSV' with FIELDTERMINATOR, FIELDQUOTE and ROWTERMINATOR set to '0x0b'.";
  private static final String USE_WITH = "Declare the columns in a WITH clause.";
  private static final Map<String, String> UNSUPPORTED =
      Map.of(
          "SINGLE_BLOB", "Binary files cannot be read.",
          "SINGLE_CLOB", WHOLE_FILE,
          "SINGLE_NCLOB", WHOLE_FILE,
          "FORMATFILE", USE_WITH,
          "FORMATFILE_DATA_SOURCE", USE_WITH,
          "LASTROW", "Use FOOTER_ROWS, or TOP.");

  private final Options options;

  RowsetOptions(List<Option> given) {
    options = new Options("OPENROWSET", given, KNOWN, UNSUPPORTED);
  }

  Optional<String> dataSource() {
    return options.string(DATA_SOURCE);
  }

  Optional<String> errorSource() {
    return options.string(ERROR_SOURCE);
  }

  /** Synapse and SQL Server each have a name for the folder of rejected rows. */
  Optional<String> errorLocation() {
    if (options.has(ERROR_FILE) && options.has(ERROR_LOCATION)) {
      throw options.error(ERROR_FILE, "ERRORFILE and ERRORFILE_LOCATION mean the same. Keep one.");
    }
    String name = options.has(ERROR_FILE) ? ERROR_FILE : ERROR_LOCATION;
    Optional<String> path = options.string(name);
    if (path.isEmpty() && options.has(ERROR_SOURCE)) {
      throw options.error(ERROR_SOURCE, "ERRORFILE_DATA_SOURCE needs an ERRORFILE_LOCATION.");
    }
    if (path.filter(BulkPaths::isSigned).isPresent()) {
      throw options.error(name, name + " cannot hold a SAS token. Put the token in a credential.");
    }
    return path;
  }

  Optional<FormatName> format() {
    return options.choice(FORMAT, FormatName.class);
  }

  RejectPolicy rejects() {
    return new RejectPolicy.Value(options.wholeNumber(MAX_ERRORS, 0, Integer.MAX_VALUE).orElse(0));
  }

  /** Refuses the options of other formats. */
  FileEncoding encoding(FormatName format) {
    if (format != FormatName.DELTA) {
      DeltaOptions.refuse(options);
    }
    if (format == FormatName.PARQUET || format == FormatName.DELTA) {
      // These files cannot grow, so that option has nothing to allow.
      for (String name : TEXT) {
        if (options.has(name) && !name.equals(READ_OPTIONS)) {
          throw options.error(
              name, "%s is for text files, not for %s. Leave it out.".formatted(name, format));
        }
      }
    }
    Map<String, String> text = options.recorded(Map.of(), TEXT);
    return switch (format) {
      case CSV -> new FileEncoding.Text(TextFormat.of(OptionSyntax.OPENROWSET, text));
      case JSON -> new FileEncoding.Json(JsonFormat.of(OptionSyntax.OPENROWSET, text));
      case PARQUET -> new FileEncoding.Parquet();
      case DELTA -> DeltaOptions.encoding(options.recorded(Map.of(), DeltaOptions.NAMES));
      case ORC, RCFILE ->
          throw new SluiceException(
              ErrorCode.NOT_SUPPORTED, format + " is not supported. Convert the files to Parquet.");
    };
  }

  SluiceException place(String name, SluiceException failure) {
    return options.place(name, failure);
  }
}
