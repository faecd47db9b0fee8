package dev.sluice.lake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Suppliers;
import com.google.common.collect.ForwardingList;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.format.delta.DeltaColumn;
import dev.sluice.format.delta.DeltaFile;
import dev.sluice.format.delta.DeltaFolder;
import dev.sluice.format.delta.DeltaVersion;
import dev.sluice.format.delta.FileStatistics;
import dev.sluice.format.parquet.StoredField;
import dev.sluice.need.Condition;
import dev.sluice.need.Facts;
import dev.sluice.need.Need;
import dev.sluice.need.ValueSet;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.ObjectStore;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** One version of a Delta table, as the Parquet files that give a declared table's rows. */
final class DeltaTable {
  private static final int NAMES_SHOWN = 30;

  private record Candidate(DeltaFile file, Map<Integer, Optional<Object>> constants) {}

  private final FileTable table;
  private final DeltaFolder folder;
  private final DeltaVersion version;
  private final ScanContext context;

  /** By the index of the declared column that reads it, whole or in part. */
  private final Map<Integer, DeltaColumn> sources = new HashMap<>();

  DeltaTable(FileTable table, DeltaFolder folder, DeltaVersion version, ScanContext context) {
    this.table = table;
    this.folder = folder;
    this.version = version;
    this.context = context;
    for (int i = 0; i < table.columns().size(); i++) {
      int index = i;
      source(table.columns().get(i), table.origins().get(i))
          .ifPresent(column -> sources.put(index, column));
    }
  }

  /** Empty if the table's locations are not just one folder. */
  static Optional<DeltaFolder> folderOf(FileTable table, ObjectStore store) {
    List<TableLocation> locations = TableLocation.of(table);
    return locations.size() == 1 && locations.get(0).pattern().isEmpty()
        ? Optional.of(new DeltaFolder(store, table.root(), locations.get(0).base()))
        : Optional.empty();
  }

  static DeltaFolder requireFolder(FileTable table, ObjectStore store) {
    return folderOf(table, store)
        .orElseThrow(
            () ->
                new SluiceException(
                    ErrorCode.INVALID_OPTION,
                    "A Delta table is one folder, named without wildcards. Choose its partitions with WHERE."));
  }

  /** The schema's columns, partition columns among them. */
  List<Column> columns() {
    return version.columns().stream()
        .map(column -> new Column(column.name(), column.type(), true))
        .toList();
  }

  /** The files that partition values and statistics do not rule out. */
  ParquetFiles files(Need need) {
    Map<Integer, StoredField> mapping = new HashMap<>();
    sources.forEach(
        (index, column) -> {
          if (column.holdsVariant() && need.columns().contains(index)) {
            throw new SluiceException(
                ErrorCode.NOT_SUPPORTED,
                "Column %s of %s holds a variant, which is not supported. Select the other columns."
                    .formatted(column.name(), folder.describe()));
          }
          mapping.put(index, column.stored());
        });
    // A statement that only compares versions never asks for them.
    Supplier<List<DataFile>> chosen = Suppliers.memoize(() -> choose(need.condition()));
    List<DataFile> files =
        new ForwardingList<>() {
          @Override
          protected List<DataFile> delegate() {
            return chosen.get();
          }
        };
    return new ParquetFiles(
        table,
        folder.store(),
        folder.describe() + ":" + version.identity(),
        files,
        this::volume,
        mapping);
  }

  private Volume volume() {
    return new Volume(
        version.files().size(), version.files().stream().mapToLong(DeltaFile::size).sum(), true);
  }

  private List<DataFile> choose(Condition condition) {
    Partitions paths = new Partitions(table, folder.store(), context);
    List<Candidate> all =
        version.files().stream().map(file -> new Candidate(file, constants(file, paths))).toList();
    return condition.select(all, this::facts).stream().map(this::dataFile).toList();
  }

  private Optional<DeltaColumn> source(Column column, ColumnOrigin origin) {
    if (origin instanceof ColumnOrigin.FromPath) {
      return Optional.empty();
    }
    if (!(origin instanceof ColumnOrigin.Nested path)) {
      return Optional.of(find(column.name()).orElseThrow(() -> missing(column.name())));
    }
    if (path.steps().isEmpty() || !(path.steps().get(0) instanceof ColumnOrigin.Member member)) {
      throw missing("at the start of the path " + path.written());
    }
    // A partition value has no parts.
    Optional<DeltaColumn> found =
        find(member.name()).filter(source -> !source.partition() || path.steps().size() == 1);
    if (found.isEmpty() && path.strict()) {
      throw missing("at the path " + path.written());
    }
    return found;
  }

  private Optional<DeltaColumn> find(String name) {
    return version.columns().stream()
        .filter(column -> column.name().equalsIgnoreCase(name))
        .findFirst();
  }

  private Map<Integer, Optional<Object>> constants(DeltaFile file, Partitions paths) {
    context.checkCancelled();
    Map<Integer, Optional<Object>> values = new HashMap<>();
    for (int i = 0; i < table.columns().size(); i++) {
      DeltaColumn source = sources.get(i);
      Column declared = table.columns().get(i);
      ColumnOrigin origin = table.origins().get(i);
      if (origin instanceof ColumnOrigin.FromPath) {
        values.put(i, Optional.ofNullable(paths.text(origin, file.key())));
      } else if (source == null) {
        // Files may still hold a dropped column of this name.
        values.put(i, Optional.empty());
      } else if (source.partition()) {
        values.put(
            i,
            file.partitionValue(source).map(text -> partitionValue(text, source, declared, paths)));
      }
    }
    return values;
  }

  private Object partitionValue(
      String text, DeltaColumn source, Column declared, Partitions paths) {
    if (declared.type().kind().isBinary()) {
      return text.getBytes(UTF_8);
    }
    // Writers on the JVM spell small decimals with an exponent.
    boolean exponent =
        source.type().kind() == TypeKind.DECIMAL && text.matches("-?[\\d.]{1,40}E[+-]?\\d\\d?");
    return paths.convert(
        exponent ? new BigDecimal(text).toPlainString() : text, declared, folder.key());
  }

  private Facts facts(Candidate candidate) {
    FileStatistics statistics = candidate.file().statistics();
    return Facts.of(
        candidate.constants(),
        index -> {
          DeltaColumn source = sources.get(index);
          return source != null
                  && !(table.origins().get(index) instanceof ColumnOrigin.Nested)
                  && keepsValues(source.type(), table.columns().get(index).type())
              ? statistics.values(source)
              : ValueSet.ALL;
        });
  }

  /** Whether reading the one type as the other neither rounds nor pads. */
  private static boolean keepsValues(DataType stored, DataType declared) {
    TypeKind kind = declared.kind();
    return declared.withCollation(null).equals(stored)
        || (stored.kind().isInteger() && kind.isInteger())
        || (stored.kind().isText() && kind.isText() && !kind.isPadded());
  }

  private DataFile dataFile(Candidate candidate) {
    DeltaFile file = candidate.file();
    return new DataFile(
        () -> folder.store().find(file.key()).orElseThrow(() -> gone(file)),
        candidate.constants(),
        file.hasDeletions() ? () -> file.deletedRows(folder, context) : null,
        () -> DataFile.digest(file.identity(), version.columns()));
  }

  private SluiceException gone(DeltaFile file) {
    return new SluiceException(
        ErrorCode.SOURCE_NOT_FOUND,
        "Version %s of the Delta table %s needs %s, which is gone. VACUUM removes the files of earlier versions."
            .formatted(version.number(), folder.describe(), folder.store().describe(file.key())));
  }

  private SluiceException missing(String column) {
    return new SluiceException(
        ErrorCode.COLUMN_NOT_FOUND,
        "Version %s of the Delta table %s has no column %s. Its columns are: %s%s."
            .formatted(
                version.number(),
                folder.describe(),
                column,
                version.columns().stream()
                    .limit(NAMES_SHOWN)
                    .map(DeltaColumn::name)
                    .collect(joining(", ")),
                version.columns().size() > NAMES_SHOWN ? " and more" : ""));
  }
}
