package dev.sluice.plan;

import dev.sluice.error.ErrorCode;
import dev.sluice.format.ColumnOrigin;
import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.lake.FileGroup;
import dev.sluice.scan.Scan;
import dev.sluice.sql.algebra.Barrier;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.expr.Conversions;
import dev.sluice.sql.expr.EngineSql;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.sql.expr.ScalarOperator;
import dev.sluice.sql.type.TSqlTypeFactory;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.jspecify.annotations.Nullable;

/**
 * The steps that give a table's declared columns from one group of its Parquet files. Values that
 * differ from file to file are joined in, so that any number of partitions make one read.
 */
final class ParquetReads {
  private static final DataType TEXT = DataType.varchar(DataType.MAX);
  private static final ScalarOperator AT_PATH =
      ScalarOperator.of("AT_PATH", "json_extract_string($0, $1)");
  private static final ScalarOperator AT_STRICT_PATH =
      ScalarOperator.of(
          "AT_STRICT_PATH",
          EngineSql.when(
              "json_exists($0, $1)",
              "json_extract_string($0, $1)",
              EngineSql.failWith(TEXT, ErrorCode.COLUMN_NOT_FOUND, "$2")));

  private final RelNode scan;
  private final FileGroup group;
  private final List<DataType> declared;
  private final List<Integer> stored;

  private ParquetReads(RelNode scan, FileGroup group) {
    this.scan = scan;
    this.group = group;
    this.declared = TSqlTypeFactory.columnTypes(scan.getRowType());
    this.stored = List.copyOf(group.stored().keySet());
  }

  static RelNode of(RelNode scan, FileGroup group) {
    return new ParquetReads(scan, group).plan();
  }

  private RelNode plan() {
    List<Integer> varying =
        group.constants().stream()
            .flatMap(file -> file.keySet().stream())
            .distinct()
            .filter(
                column ->
                    IntStream.range(1, group.files().size())
                        .anyMatch(
                            file ->
                                !Objects.deepEquals(constant(file, column), constant(0, column))))
            .toList();
    RelNode rows = withoutDeleted(files());
    int firstVarying = rows.getRowType().getFieldCount() + 1;
    if (!varying.isEmpty()) {
      rows = joined(rows, byFile(varying), 1);
    }
    List<RexNode> values = new ArrayList<>();
    for (int column = 0; column < declared.size(); column++) {
      StoredColumn held = group.stored().get(column);
      if (held != null) {
        values.add(converted(Rex.column(rows, stored.indexOf(column)), held, declared.get(column)));
      } else if (varying.contains(column)) {
        values.add(Rex.column(rows, firstVarying + varying.indexOf(column)));
      } else {
        values.add(Literals.of(constant(0, column), declared.get(column)));
      }
    }
    return Plans.withRowType(rows, values, scan.getRowType());
  }

  private @Nullable Object constant(int file, int column) {
    return group.constants().get(file).getOrDefault(column, Optional.empty()).orElse(null);
  }

  /** The stored columns, the file's index and the row's position. */
  private RelNode files() {
    Scan decoded = group.decoded();
    if (decoded != null) {
      return streamed(decoded);
    }
    List<StoredColumn> columns = List.copyOf(group.stored().values());
    return read(
        Stream.concat(
                columns.stream().map(StoredColumn::type),
                Stream.of(DataType.BIGINT, DataType.BIGINT))
            .toList(),
        new Read.Parquet(group.files(), group.width(), columns));
  }

  /** The barrier keeps a deleted row's values from making the statement fail. */
  private RelNode withoutDeleted(RelNode rows) {
    Scan deleted = group.deleted();
    if (deleted == null) {
      return rows;
    }
    int width = rows.getRowType().getFieldCount();
    RelNode marked = joined(rows, streamed(deleted), 2);
    return new Barrier(
        Plans.keep(Plans.filter(marked, Rex.isNull(Rex.column(marked, width))), width));
  }

  private RelNode byFile(List<Integer> columns) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int file = 0; file < group.files().size(); file++) {
      List<@Nullable Object> row = new ArrayList<>();
      row.add((long) file);
      for (int column : columns) {
        row.add(constant(file, column));
      }
      rows.add(row);
    }
    return streamed(
        new ListScan(
            Stream.concat(Stream.of(DataType.BIGINT), columns.stream().map(declared::get)).toList(),
            rows));
  }

  /** Matches the other's first columns with the file's index and, if two, the row's position. */
  private RelNode joined(RelNode rows, RelNode other, int keys) {
    int width = rows.getRowType().getFieldCount();
    List<RexNode> equalities =
        IntStream.range(0, keys)
            .mapToObj(
                key ->
                    Rex.call(
                        SqlStdOperatorTable.EQUALS,
                        DataType.BIT,
                        Rex.column(rows, stored.size() + key),
                        Rex.renumber(Rex.column(other, key), index -> width + index)))
            .toList();
    return Plans.join(rows, other, Rex.and(equalities), JoinRelType.LEFT);
  }

  private RelNode streamed(Scan source) {
    return read(source.columnTypes(), new Read.Streamed(source));
  }

  private RelNode read(List<DataType> types, Read.Source source) {
    List<Column> columns =
        IntStream.range(0, types.size())
            .mapToObj(i -> new Column("f" + i, types.get(i), true))
            .toList();
    return new Read(scan.getCluster(), Rex.TYPES.createRow(columns), source);
  }

  private static RexNode converted(RexNode value, StoredColumn column, DataType declared) {
    ColumnOrigin.Nested path = column.inJson();
    if (path != null) {
      return Conversions.implicit(inJson(value, path), declared);
    }
    // A file's bytes are UTF-8 even for nvarchar, which CAST would take for UTF-16.
    boolean decodes = Rex.kind(value).isBinary() && declared.kind().isText();
    return Conversions.implicit(decodes ? Conversions.implicit(value, TEXT) : value, declared);
  }

  private static RexNode inJson(RexNode json, ColumnOrigin.Nested path) {
    RexNode pointer =
        Literals.of(
            path.steps().stream()
                .map(
                    step ->
                        step instanceof ColumnOrigin.Member member
                            ? "/" + member.name().replace("~", "~0").replace("/", "~1")
                            : "/" + ((ColumnOrigin.Element) step).index())
                .collect(Collectors.joining()));
    String problem =
        "A row has nothing at the path '%s'. Make the path lax to read NULL there."
            .formatted(path.written());
    return path.strict()
        ? Rex.call(AT_STRICT_PATH, TEXT, json, pointer, Literals.of(problem))
        : Rex.call(AT_PATH, TEXT, json, pointer);
  }
}
