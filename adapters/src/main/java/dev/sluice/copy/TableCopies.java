package dev.sluice.copy;

import static java.util.Objects.requireNonNull;

import dev.sluice.format.text.FileRecorder;
import dev.sluice.format.text.FileSpan;
import dev.sluice.format.text.RejectLedger;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextTable;
import dev.sluice.need.Need;
import dev.sluice.scan.Scan;
import dev.sluice.scan.ScanContext;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Decides which of a table's files one statement reads from copies, and which it copies. */
public final class TableCopies implements AutoCloseable {
  /** A smaller file is parsed about as fast as its copy is opened, so many of them get none. */
  private static final long SMALL_FILE_BYTES = 256 << 10;

  private static final int FEW_FILES = 20;

  /** With more, a block of text gives pages of a few rows each, which cost more than they save. */
  private static final int MOST_COLUMNS = 1024;

  /** Each run of copies between text files is a branch of the engine's plan. */
  private static final int MOST_RUNS = 16;

  /** Another statement's copy is waited for about as long as parsing could take. */
  private static final long NANOS_PER_BYTE = 50;

  private static final Duration LEAST_WAIT = Duration.ofMillis(250);

  /** Files by number, from {@code first} to before {@code end}. */
  private record Run(int first, int end) {
    IntStream files() {
      return IntStream.range(first, end);
    }
  }

  private final CopyStore store;
  private final TextTable table;
  private final List<DataType> types;
  private final IntFunction<String> names;
  private final RejectLedger ledger;
  private final ScanContext context;
  private final Map<Integer, Copy> copies = new HashMap<>();
  private final Set<Integer> counted = new HashSet<>();
  private final List<Recording> recordings = new ArrayList<>();
  private final Map<Integer, FileRecorder> unstarted = new ConcurrentHashMap<>();
  private boolean hasClaimed;

  /** The function gives the name of a file's copy. */
  public TableCopies(
      CopyStore store,
      TextTable table,
      IntFunction<String> names,
      RejectLedger ledger,
      ScanContext context) {
    this.store = store;
    this.table = table;
    this.types = table.columns().stream().map(Column::type).toList();
    this.names = names;
    this.ledger = ledger;
    this.context = context;
  }

  /** One mention of the table, in order. The function makes scans of its text. */
  public List<TablePart> parts(Need need, CopyUse use, Function<FileSpan, Scan> scans) {
    boolean previews = need.rows() != Need.ALL_ROWS;
    List<Integer> candidates = candidates();
    candidates.forEach(this::find);
    if (!previews && !hasClaimed) {
      hasClaimed = true;
      claimMissing(candidates, use);
    }
    IntFunction<Optional<FileRecorder>> recorders =
        file -> previews ? Optional.empty() : Optional.ofNullable(unstarted.remove(file));
    List<TablePart> parts = new ArrayList<>();
    int next = 0;
    for (Run run : previews ? leadingCleanRun(need) : longestRuns(need)) {
      if (next < run.first()) {
        parts.add(new TablePart.Scanned(scans.apply(new FileSpan(next, run.first(), recorders))));
      }
      addCopies(run, use, parts);
      next = run.end();
    }
    if (next < table.files().size() || parts.isEmpty()) {
      parts.add(
          new TablePart.Scanned(scans.apply(new FileSpan(next, table.files().size(), recorders))));
    }
    return parts;
  }

  @Override
  public void close() {
    recordings.forEach(Recording::close);
    copies.values().forEach(copy -> copy.lease().close());
  }

  private List<Integer> candidates() {
    List<TextFile> files = table.files();
    return IntStream.range(0, types.size() <= MOST_COLUMNS ? files.size() : 0)
        .filter(file -> files.size() <= FEW_FILES || size(file) >= SMALL_FILE_BYTES)
        .boxed()
        .toList();
  }

  private void find(int file) {
    copies.computeIfAbsent(file, first -> store.find(names.apply(file), context).orElse(null));
  }

  /** Claims no more than the cache holds, or a large table's copies would evict each other. */
  private void claimMissing(List<Integer> candidates, CopyUse use) {
    List<Integer> missing = candidates.stream().filter(file -> !copies.containsKey(file)).toList();
    long room = store.capacity() - copies.values().stream().mapToLong(Copy::size).sum();
    long deadline =
        System.nanoTime() + LEAST_WAIT.toNanos() + NANOS_PER_BYTE * table.estimatedBytes();
    for (int file : missing) {
      String name = names.apply(file);
      long expected = store.expectedSize(name, size(file));
      if (expected <= room) {
        room -= expected;
        store
            .claim(name, use, deadline, context)
            .ifPresent(claim -> recordIfStillMissing(file, claim));
      }
    }
  }

  private void recordIfStillMissing(int file, CopyStore.Claim claim) {
    Recording recording = new Recording(store, claim, types);
    recordings.add(recording);
    find(file);
    if (copies.containsKey(file)) {
      recording.close();
    } else {
      unstarted.put(file, recording);
    }
  }

  /** A preview answers for just the rows that it reads, which only the text can tell. */
  private List<Run> leadingCleanRun(Need need) {
    int end = 0;
    while (serves(end, need) && copy(end).summary().isClean()) {
      end++;
    }
    return end == 0 ? List.of() : List.of(new Run(0, end));
  }

  private List<Run> longestRuns(Need need) {
    List<Run> runs = new ArrayList<>();
    int first = 0;
    for (int file = 0; file <= table.files().size(); file++) {
      if (!serves(file, need)) {
        if (first < file) {
          runs.add(new Run(first, file));
        }
        first = file + 1;
      }
    }
    return runs.stream()
        .sorted(Comparator.comparingLong(run -> -run.files().mapToLong(this::size).sum()))
        .limit(MOST_RUNS)
        .sorted(Comparator.comparingInt(Run::first))
        .toList();
  }

  /** The text has the errors about overlong values, and about a lone file's header. */
  private boolean serves(int file, Need need) {
    Copy copy = copies.get(file);
    return copy != null
        && copy.summary().overlong().stream().noneMatch(need.columns()::contains)
        && !(copy.summary().lacksColumns()
            && table.format().headerRow()
            && table.files().size() == 1);
  }

  private void addCopies(Run run, CopyUse use, List<TablePart> parts) {
    run.files().filter(counted::add).forEach(file -> use.countRead());
    List<Copy> held = run.files().mapToObj(this::copy).toList();
    Runnable replay =
        () ->
            run.files()
                .forEach(file -> held.get(file - run.first()).replay(table, file, ledger, context));
    if (held.stream().allMatch(copy -> copy.summary().isClean())) {
      // They only add to the count of rows, and the engine is faster on files alone.
      replay.run();
    } else {
      parts.add(new TablePart.Scanned(new ReplayScan(types, replay)));
    }
    parts.add(new TablePart.Copied(held.stream().map(copy -> copy.lease().path()).toList()));
  }

  private Copy copy(int file) {
    return requireNonNull(copies.get(file));
  }

  private long size(int file) {
    return table.files().get(file).size();
  }
}
