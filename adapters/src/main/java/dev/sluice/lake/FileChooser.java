package dev.sluice.lake;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import com.google.common.math.LongMath;
import dev.sluice.format.parquet.Extent;
import dev.sluice.format.parquet.ParquetCache;
import dev.sluice.format.parquet.RowGroups;
import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.need.Facts;
import dev.sluice.need.Need;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.Parallel;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Chooses the files, row groups and columns that meet one need. */
final class FileChooser {
  /** Each round of a preview reads so many times the footers of the round before. */
  private static final int GROWTH = 4;

  /** A row group is cut short only if at most this share of it is wanted. */
  private static final int SMALL_SHARE = 4;

  private final ParquetFiles files;
  private final FileBinder binder;
  private final ParquetCache cache;
  private final Need need;
  private final ScanContext context;
  private long rowsWanted;

  /**
   * What to read of a file.
   *
   * @param stored the needed columns that it holds
   * @param lastRows how many rows of the extent's last row group are enough
   * @param deleted positions in the whole file
   */
  @SuppressWarnings("ArrayRecordComponent") // Millions of positions, and never compared.
  record Choice(
      BoundFile bound,
      SortedMap<Integer, StoredColumn> stored,
      Extent extent,
      long lastRows,
      long[] deleted) {}

  private record Candidate(Choice whole, List<RowGroups.Kept> groups) {}

  FileChooser(
      ParquetFiles files, FileBinder binder, ParquetCache cache, Need need, ScanContext context) {
    this.files = files;
    this.binder = binder;
    this.cache = cache;
    this.need = need;
    this.context = context;
    this.rowsWanted = need.rows();
  }

  List<Choice> choose() {
    List<DataFile> likely =
        binder.forPaths(need.condition()).select(files.files(), file -> Facts.of(file.constants()));
    boolean limited = need.rows() != Need.ALL_ROWS;
    List<Choice> chosen = new ArrayList<>();
    int step = limited ? 1 : likely.size();
    for (int from = 0; from < likely.size() && rowsWanted > 0; from += step, step *= GROWTH) {
      List<BoundFile> round =
          binder.bind(likely.subList(from, Math.min(likely.size(), from + step)));
      // Bloom filters and deleted rows may have to be fetched.
      boolean waits =
          round.stream().anyMatch(file -> !file.file().isAtHand() || file.data().deleted() != null);
      List<Candidate> candidates =
          waits
              ? Parallel.map(round, context, this::examine)
              : round.stream().map(this::examine).toList();
      for (Candidate candidate : candidates) {
        if (rowsWanted > 0 && !candidate.groups().isEmpty()) {
          chosen.add(limited ? firstRows(candidate) : candidate.whole());
        }
      }
    }
    binder.requireFound(need.columns());
    return chosen;
  }

  private Candidate examine(BoundFile file) {
    context.checkCancelled();
    SortedMap<Integer, StoredColumn> stored =
        ImmutableSortedMap.copyOf(
            Maps.filterEntries(
                file.stored(),
                column ->
                    need.columns().contains(column.getKey()) && !column.getValue().isAlwaysNull()));
    Set<Integer> positions =
        stored.values().stream().map(StoredColumn::position).collect(Collectors.toSet());
    List<RowGroups.Kept> groups = rowGroups(file, positions);
    Supplier<long[]> deleted = file.data().deleted();
    return new Candidate(
        new Choice(
            file,
            stored,
            Extent.of(groups.stream().map(RowGroups.Kept::index).toList(), positions),
            Need.ALL_ROWS,
            deleted == null || groups.isEmpty() ? new long[0] : deleted.get()),
        groups);
  }

  private List<RowGroups.Kept> rowGroups(BoundFile file, Set<Integer> positions) {
    // Given a whole file, the engine passes over row groups by itself.
    if (file.file().isReadWhole(positions)
        && (files.files().size() == 1 || !need.condition().canPrune())) {
      long rows = file.file().footer().rows();
      boolean allMatch = need.condition().surelyHolds(Facts.of(file.constants()));
      return rows == 0 ? List.of() : List.of(new RowGroups.Kept(0, rows, allMatch));
    }
    return matchingGroups(file, positions);
  }

  /** What is read of a chosen file, also where it is the engine that passes over row groups. */
  Extent extentOf(Choice choice) {
    Set<Integer> positions = choice.extent().columns();
    return choice.bound().file().isReadWhole(positions)
        ? Extent.of(
            matchingGroups(choice.bound(), positions).stream().map(RowGroups.Kept::index).toList(),
            positions)
        : choice.extent();
  }

  private List<RowGroups.Kept> matchingGroups(BoundFile file, Set<Integer> positions) {
    return new RowGroups(
            file.file(), files.table().columns(), file.stored(), file.constants(), cache)
        .select(need.condition(), positions);
  }

  /** Stops at the row group that completes the rows wanted, even if all deleted rows come first. */
  private Choice firstRows(Candidate candidate) {
    Choice whole = candidate.whole();
    List<Integer> taken = new ArrayList<>();
    long wanted = LongMath.saturatedAdd(rowsWanted, whole.deleted().length);
    long lastRows = Need.ALL_ROWS;
    for (RowGroups.Kept group : candidate.groups()) {
      if (wanted > 0) {
        taken.add(group.index());
        lastRows = group.allMatch() && wanted <= group.rows() / SMALL_SHARE ? wanted : lastRows;
        wanted -= group.allMatch() ? group.rows() : 0;
      }
    }
    rowsWanted = Math.min(rowsWanted, wanted);
    return new Choice(
        whole.bound(),
        whole.stored(),
        Extent.of(taken, whole.extent().columns()),
        lastRows,
        whole.deleted());
  }
}
