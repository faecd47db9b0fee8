package dev.sluice.ddl;

import static java.util.Objects.requireNonNullElse;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.lake.FileEncoding;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.Lake;
import dev.sluice.lake.Listings;
import dev.sluice.scan.ScanContext;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.ast.CopyInto;
import dev.sluice.sql.bind.LoadedFiles;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files of one COPY INTO, and which of their fields goes to which column. */
public final class CopySource {
  private final List<CopyInto.Field> fields;
  private final NamedTable.Files files;
  private final Lake lake;
  private final Listings listings;
  private final ScanContext context;

  /** What is listed here stays in {@code listings}, for the statement's scan. */
  public CopySource(
      CopyInto copy, NamedTable.Files files, Lake lake, Listings listings, ScanContext context) {
    this.fields = copy.fields();
    this.files = files;
    this.lake = lake;
    this.listings = listings;
    this.context = context;
  }

  /** For AUTO_CREATE_TABLE: the files' columns, and then the keys of their folders. */
  public List<Column> columns() {
    if (!fields.isEmpty()) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "AUTO_CREATE_TABLE takes the columns from the files. Leave out the column list.");
    }
    return List.copyOf(byName().values());
  }

  /** The files, as they are read for these columns of the table. */
  public LoadedFiles reading(List<Column> targets) {
    List<Integer> inOrder = IntStream.range(0, targets.size()).boxed().toList();
    if (!(files.table().format() instanceof FileEncoding.Parquet)) {
      return loaded(text(targets), inOrder);
    }
    // Parquet is read in its own types, and converts as it would in an INSERT.
    Map<String, Column> byName = isNumbered() ? Map.of() : byName();
    List<Column> namesakes =
        targets.stream()
            .map(target -> byName.get(Columns.fold(target.name())))
            .filter(Objects::nonNull)
            .toList();
    return namesakes.size() == targets.size()
        ? loaded(files.table().withColumns(namesakes), inOrder)
        : byPosition(targets, byName.keySet());
  }

  private LoadedFiles loaded(FileTable table, List<Integer> indexes) {
    return new LoadedFiles(new NamedTable.Files(table, null, files.credentialId()), indexes);
  }

  /** Fields are read in their columns' types, so that one which does not fit rejects its row. */
  private FileTable text(List<Column> targets) {
    List<Column> columns = new ArrayList<>();
    for (Column target : targets) {
      boolean hasDefault = !fields.isEmpty() && fields.get(columns.size()).fallback() != null;
      columns.add(new Column(target.name(), target.type(), target.nullable() || hasDefault));
    }
    boolean named =
        !(files.table().format() instanceof FileEncoding.Text text) || text.format().headerRow();
    if (named && !isNumbered()) {
      return files.table().withColumns(columns);
    }
    // Without a list, a row with a field too many or too few is rejected, as on a Hadoop source.
    return fields.isEmpty()
        ? files.table().asHadoop().withColumns(columns)
        : files.table().withColumns(columns, ordinals(columns.size()));
  }

  /** A column may not be filled from another while the files have one of its own name. */
  private LoadedFiles byPosition(List<Column> targets, Set<String> names) {
    FileTable table = files.table().asHadoop();
    List<Column> stored = lake.inferColumns(table, listings, context);
    List<Integer> indexes = new ArrayList<>();
    for (Column target : targets) {
      int index = number(indexes.size()) - 1;
      if (index >= stored.size() || (fields.isEmpty() && stored.size() > targets.size())) {
        throw mismatch(
            stored, "which do not line up with the %s to load".formatted(targets.size()));
      }
      String source = stored.get(index).name();
      if (!source.equalsIgnoreCase(target.name()) && names.contains(Columns.fold(target.name()))) {
        throw mismatch(stored, "so by position %s would go to %s".formatted(source, target.name()));
      }
      indexes.add(index);
    }
    return loaded(table.withColumns(stored), indexes);
  }

  private Map<String, Column> byName() {
    Map<String, Column> columns = new LinkedHashMap<>();
    Stream.concat(
            lake.inferColumns(files.table(), listings, context).stream(),
            lake.partitionKeys(files.table(), listings, context).stream())
        .forEach(column -> columns.putIfAbsent(Columns.fold(column.name()), column));
    return columns;
  }

  private boolean isNumbered() {
    return fields.stream().anyMatch(field -> field.number() != null);
  }

  private int number(int index) {
    return requireNonNullElse(fields.isEmpty() ? null : fields.get(index).number(), index + 1);
  }

  private List<ColumnOrigin> ordinals(int count) {
    return IntStream.range(0, count)
        .<ColumnOrigin>mapToObj(index -> new ColumnOrigin.Ordinal(number(index)))
        .toList();
  }

  private static SluiceException mismatch(List<Column> stored, String problem) {
    return new SluiceException(
        ErrorCode.INVALID_QUERY,
        "The files have %s columns, %s. Give a column list with field numbers, such as (%s 1)."
            .formatted(stored.size(), problem, stored.get(0).name()));
  }
}
