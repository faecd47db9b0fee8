package dev.sluice.format.parquet;

import dev.sluice.need.Condition;
import dev.sluice.need.Facts;
import dev.sluice.need.ValueSet;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/** Tells which row groups of a file may hold rows that meet a condition. */
public final class RowGroups {
  private final ParquetFile file;
  private final List<Column> declared;
  private final Map<Integer, StoredColumn> stored;
  private final Map<Integer, Optional<Object>> constants;
  private final BloomFilters filters;

  /**
   * A row group.
   *
   * @param allMatch whether the condition surely holds for all its rows
   */
  public record Kept(int index, long rows, boolean allMatch) {}

  /** Each declared column is stored, or constant, or else NULL. */
  public RowGroups(
      ParquetFile file,
      List<Column> declared,
      Map<Integer, StoredColumn> stored,
      Map<Integer, Optional<Object>> constants,
      ParquetCache cache) {
    this.file = file;
    this.declared = declared;
    this.stored = stored;
    this.constants = constants;
    this.filters = new BloomFilters(file, cache);
  }

  /**
   * In order, and only those with rows.
   *
   * @param positions the file's columns that will be fetched of each
   */
  public List<Kept> select(Condition condition, Set<Integer> positions) {
    FileMetaData metadata = file.footer().metadata();
    List<Kept> kept = new ArrayList<>();
    for (int i = 0; i < metadata.getRow_groupsSize(); i++) {
      RowGroup group = metadata.getRow_groups().get(i);
      Map<Integer, ValueSet> known = new HashMap<>();
      IntFunction<ValueSet> statistics =
          column -> known.computeIfAbsent(column, first -> values(metadata, group, column));
      Facts facts = Facts.of(constants, statistics);
      if (group.getNum_rows() > 0
          && condition.mayHold(facts)
          && (file.isAtHand()
              || condition.mayHold(
                  new Facts(
                      constants,
                      statistics,
                      (column, wanted) -> passesFilter(group, column, wanted, positions))))) {
        kept.add(new Kept(i, group.getNum_rows(), condition.surelyHolds(facts)));
      }
    }
    return kept;
  }

  private ValueSet values(FileMetaData metadata, RowGroup group, int column) {
    StoredColumn found = stored.get(column);
    if (found == null) {
      return ValueSet.NULL;
    }
    return chunk(group, found)
        .map(chunk -> ChunkStatistics.of(metadata, chunk, found, declared.get(column).type()))
        .orElse(ValueSet.ALL);
  }

  private boolean passesFilter(
      RowGroup group, int column, ValueSet wanted, Set<Integer> positions) {
    StoredColumn found = stored.get(column);
    if (found == null) {
      return true;
    }
    long atStake =
        positions.stream()
            .flatMapToInt(position -> file.footer().schema().columns().get(position).leaves())
            .mapToObj(leaf -> group.getColumns().get(leaf).getMeta_data())
            .mapToLong(chunk -> chunk == null ? 0 : chunk.getTotal_compressed_size())
            .sum();
    return chunk(group, found)
        .map(chunk -> filters.mayHave(chunk, found, declared.get(column).type(), wanted, atStake))
        .orElse(true);
  }

  /** The chunk that holds just this column's values, if one does. */
  private static Optional<ColumnMetaData> chunk(RowGroup group, StoredColumn column) {
    return column.column().isNested() || column.inJson() != null
        ? Optional.empty()
        : Optional.ofNullable(group.getColumns().get(column.column().firstLeaf()).getMeta_data());
  }
}
