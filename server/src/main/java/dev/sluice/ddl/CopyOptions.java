package dev.sluice.ddl;

import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.FileFormat;
import dev.sluice.catalog.Scope;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.json.JsonFormat;
import dev.sluice.format.text.OptionSyntax;
import dev.sluice.format.text.RejectPolicy;
import dev.sluice.format.text.TextFormat;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.RejectFolder;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.ast.CopyInto;
import dev.sluice.sql.ast.Option;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The options of one COPY INTO. */
public final class CopyOptions {
  private static final String FILE_TYPE = "FILE_TYPE";
  private static final String FILE_FORMAT = "FILE_FORMAT";
  private static final String CREDENTIAL = "CREDENTIAL";
  private static final String ERROR_FILE = "ERRORFILE";
  private static final String ERROR_CREDENTIAL = "ERRORFILE_CREDENTIAL";
  private static final String MAX_ERRORS = "MAXERRORS";
  private static final String IDENTITY_INSERT = "IDENTITY_INSERT";
  private static final String AUTO_CREATE = "AUTO_CREATE_TABLE";
  private static final List<String> TEXT = OptionSyntax.COPY.optionNames();
  private static final List<String> KNOWN =
      Stream.concat(
              Stream.of(
                  FILE_TYPE,
                  FILE_FORMAT,
                  CREDENTIAL,
                  ERROR_FILE,
                  ERROR_CREDENTIAL,
                  MAX_ERRORS,
                  IDENTITY_INSERT,
                  AUTO_CREATE),
              TEXT.stream())
          .toList();

  private final List<String> urls;
  private final Options options;

  public CopyOptions(CopyInto copy) {
    urls = copy.urls();
    options = new Options("COPY INTO", copy.options(), KNOWN);
  }

  public boolean identityInsert() {
    return isOn(IDENTITY_INSERT);
  }

  public boolean createsTable() {
    return isOn(AUTO_CREATE);
  }

  /** The files to load, as yet without columns. */
  public NamedTable.Files files(
      String name, StoreCredentials credentials, Catalog catalog, Scope scope, Guard guard) {
    Reach reach = new Reach(guard, scope.databaseId());
    reach.requireBulk();
    BulkPaths found = BulkPaths.of(urls, credentials, catalog);
    BulkPaths paths = reach.byName(inline(CREDENTIAL).map(found::openedBy).orElse(found));
    FileEncoding encoding = encoding(catalog, scope);
    if (createsTable() && !(encoding instanceof FileEncoding.Parquet)) {
      throw options.error(
          AUTO_CREATE, "AUTO_CREATE_TABLE needs FILE_TYPE = 'PARQUET'. Create the table first.");
    }
    FileTable table =
        new FileTable(
            name,
            paths.root(),
            paths.access().credential(),
            paths.locations().stream().map(CopyOptions::atAnyDepth).toList(),
            true,
            false,
            encoding,
            List.of(),
            List.of(),
            new RejectPolicy.Value(
                options.wholeNumber(MAX_ERRORS, 0, Integer.MAX_VALUE).orElse(0)));
    return new NamedTable.Files(
        table.withRejectFolder(rejectFolder(paths, credentials, catalog, reach)),
        null,
        paths.access().credentialId());
  }

  /** In COPY, a last part such as {@code *.csv} also matches in subfolders. */
  private static String atAnyDepth(String location) {
    return location.replaceFirst("(^|/)(\\*[^*/][^/]*)$", "$1**/$2");
  }

  private FileEncoding encoding(Catalog catalog, Scope scope) {
    Map<String, String> text = options.recorded(Map.of(), TEXT);
    Optional<Option> format = options.identifier(FILE_FORMAT);
    if (format.isPresent()) {
      if (options.has(FILE_TYPE) || !text.isEmpty()) {
        throw options.error(
            FILE_FORMAT,
            "FILE_FORMAT stands for FILE_TYPE and its options. Keep one or the other.");
      }
      return named(format.get().value(), catalog, scope);
    }
    options.refuseValues(FILE_TYPE, List.of("ORC"), "Convert the files to Parquet.");
    return switch (options.choice(FILE_TYPE, List.of("CSV", "PARQUET", "JSONL")).orElse("CSV")) {
      case "PARQUET" -> new FileEncoding.Parquet();
      case "JSONL" -> new FileEncoding.Json(JsonFormat.of(OptionSyntax.COPY, text));
      default -> new FileEncoding.Text(TextFormat.of(OptionSyntax.COPY, text));
    };
  }

  private FileEncoding named(String name, Catalog catalog, Scope scope) {
    FileEncoding encoding =
        catalog
            .find(FileFormat.class, scope.databaseId(), name)
            .map(FileFormats::encoding)
            .orElseThrow(
                () ->
                    options.place(
                        FILE_FORMAT,
                        new SluiceException(
                            ErrorCode.OBJECT_NOT_FOUND,
                            "There is no file format %s. sys.external_file_formats lists them."
                                .formatted(name))));
    if (encoding instanceof FileEncoding.Delta) {
      throw options.error(
          FILE_FORMAT, "COPY INTO does not read DELTA. Use INSERT ... SELECT with OPENROWSET.");
    }
    return encoding;
  }

  /** The source's credential serves only the source's own container. */
  private @Nullable RejectFolder rejectFolder(
      BulkPaths source, StoreCredentials credentials, Catalog catalog, Reach reach) {
    String path = options.string(ERROR_FILE).orElse(null);
    if (path == null) {
      if (options.has(ERROR_CREDENTIAL)) {
        throw options.error(ERROR_CREDENTIAL, "ERRORFILE_CREDENTIAL needs an ERRORFILE.");
      }
      return null;
    }
    boolean inContainer = !path.contains("://") && !(source.root() instanceof StoreLocation.Local);
    if (inContainer && BulkPaths.isSigned(path)) {
      throw options.error(ERROR_FILE, "Put the SAS token of ERRORFILE in ERRORFILE_CREDENTIAL.");
    }
    return options.checking(
        ERROR_FILE,
        () -> {
          BulkPaths place =
              inContainer
                  ? new BulkPaths(source.root(), List.of(path), source.access())
                  : BulkPaths.of(List.of(path), credentials, catalog);
          if (place.access().credential() == null && place.root().equals(source.root())) {
            place = new BulkPaths(place.root(), place.locations(), source.access());
          }
          place = reach.byName(inline(ERROR_CREDENTIAL).map(place::openedBy).orElse(place));
          return RejectFolder.under(
              place.root(),
              place.locations().get(0),
              place.access().credential(),
              RejectFolder.Style.COPY);
        });
  }

  private Optional<StoreCredential> inline(String name) {
    return options
        .group(name)
        .map(entries -> new Options(name, entries, List.of("IDENTITY", "SECRET")))
        .map(
            entries ->
                options.checking(
                    name,
                    () ->
                        StoreCredential.of(
                            entries.string("IDENTITY").orElseThrow(entries.missing("IDENTITY")),
                            entries.string("SECRET").orElse(null))));
  }

  private boolean isOn(String name) {
    return options.choice(name, List.of("ON", "OFF")).orElse("OFF").equals("ON");
  }
}
