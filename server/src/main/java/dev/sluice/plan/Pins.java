package dev.sluice.plan;

import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.FileTable;
import dev.sluice.lake.Listings;
import dev.sluice.lake.PinnedParquet;
import dev.sluice.lake.PinnedTable;
import dev.sluice.need.Need;
import dev.sluice.plan.files.FileNeeds;
import dev.sluice.plan.pushdown.Evaluator;
import dev.sluice.sql.algebra.NamedTable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.TableScan;

/** The one version of each file table that a statement reads, however often it names the table. */
public final class Pins implements AutoCloseable {
  private final Function<NamedTable.Content, FileTable> files;
  private final BiFunction<FileTable, Need, PinnedTable> pinner;
  private final Evaluator evaluator;
  private final Map<RelNode, Map<TableScan, Need>> needsByPlan = new HashMap<>();
  private final Map<FileTable, Need> expected = new HashMap<>();
  private final Map<FileTable, PinnedTable> byTable = new HashMap<>();
  private final Set<FileTable> versionedWhole = new HashSet<>();
  private final Map<FileTable, PinnedTable> unread = new HashMap<>();
  private final Map<FileTable, Set<String>> restrictions = new HashMap<>();
  private final List<PinnedTable> pinned = new CopyOnWriteArrayList<>();

  /** The first function gives the files that a leaf reads, with the same columns as the leaf. */
  public Pins(
      Function<NamedTable.Content, FileTable> files,
      BiFunction<FileTable, Need, PinnedTable> pinner,
      Evaluator evaluator) {
    this.files = files;
    this.pinner = pinner;
    this.evaluator = evaluator;
  }

  /** What a plan needs of each scan of files. */
  public Map<TableScan, Need> needs(RelNode plan) {
    return needsByPlan.computeIfAbsent(plan, first -> FileNeeds.of(plan, evaluator));
  }

  /**
   * Lets tables be pinned for just what this plan needs, and so any plan made from it. Call it
   * before any part of the plan is placed.
   */
  public void expect(RelNode plan) {
    needs(plan)
        .forEach(
            (scan, need) -> {
              FileTable table = files.apply(((NamedTable) scan.getTable()).content());
              Need before = expected.get(table);
              Need now = expected.merge(table, need, Need::union);
              // An earlier plan of the statement may have pinned too few files for this one.
              if (before != null
                  && before.condition().canPrune()
                  && !before.condition().equals(now.condition())) {
                byTable.remove(table);
              }
            });
  }

  /** Makes a table's {@link #version} cover all its files. Call it before the table is pinned. */
  public void expectWhole(NamedTable.Content leaf) {
    versionedWhole.add(files.apply(leaf));
  }

  /**
   * Only files with these {@link PinnedTable#fileVersions} are read. Call it before the table is.
   */
  public void restrict(NamedTable.Content leaf, Set<String> fileVersions) {
    restrictions.put(files.apply(leaf), fileVersions);
  }

  /** For asking the table's version, not for reading. It covers all the files that are read. */
  public PinnedTable version(NamedTable.Content leaf) {
    return whole(files.apply(leaf)).orElseGet(() -> of(leaf));
  }

  public PinnedTable of(NamedTable.Content leaf) {
    return byTable.computeIfAbsent(files.apply(leaf), this::pin);
  }

  /** Tables that differ but have the same files see one version by sharing a whole listing. */
  private PinnedTable pin(FileTable table) {
    // Listed first, so that the files to read are picked from the same listing.
    whole(table);
    Need need = expected.get(table);
    boolean shares =
        expected.keySet().stream()
            .anyMatch(other -> !other.equals(table) && Listings.selectAlike(other, table));
    PinnedTable version =
        pinner.apply(
            table, need == null || shares ? Need.everything(table.columns().size()) : need);
    pinned.add(version);
    Set<String> restriction = restrictions.get(table);
    if (restriction != null) {
      version = version.only(restriction);
      pinned.add(version);
    }
    return version;
  }

  /** Empty if not expected, or if a fault may lie in a folder that the statement does not need. */
  @CanIgnoreReturnValue
  private Optional<PinnedTable> whole(FileTable table) {
    if (!versionedWhole.contains(table)) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          unread.computeIfAbsent(table, first -> pinner.apply(table, Need.everything(0))));
    } catch (SluiceException e) {
      Need need = expected.get(table);
      if (need == null
          || !need.condition().canPrune()
          || e.code() == ErrorCode.SOURCE_UNAVAILABLE) {
        throw e;
      }
      versionedWhole.remove(table);
      return Optional.empty();
    }
  }

  /** Call before the statement's result or effect is vouched for. */
  public void finish() {
    verifyUnchanged();
    pinned.forEach(PinnedTable::reportRejects);
  }

  public void verifyUnchanged() {
    pinned.forEach(PinnedTable::verifyUnchanged);
  }

  /**
   * The engine's message about a file, with the user's name for it in place of the cached copy's.
   */
  public String withFileNames(String message) {
    String named = message;
    for (PinnedParquet table : Iterables.filter(pinned, PinnedParquet.class)) {
      named = table.withFileNames(named);
    }
    return named;
  }

  @Override
  public void close() {
    pinned.forEach(PinnedTable::close);
    unread.values().forEach(PinnedTable::close);
  }
}
