package dev.sluice.format.text;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.ScanContext;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One table's rejected rows in one statement.
 *
 * <p>Rows are judged in the order of the files, as a lone reader would meet them: what parallel
 * readers report from later blocks waits for its turn. A row that is read twice counts once.
 */
public final class RejectLedger {
  private static final String WARNING_STATE = "01000";

  private static final class BlockProgress {
    private final Deque<Stretch> waiting = new ArrayDeque<>(1);
    private int reported;
    private int judged;
    private boolean ended;
    private boolean endsFile;
  }

  private record Remark(int file, long line, String text) {
    Remark earlier(Remark other) {
      return file < other.file || (file == other.file && line <= other.line) ? this : other;
    }
  }

  private final String table;
  private final int files;
  private final String limitOption;
  private final RejectPolicy policy;
  private final boolean needsEveryColumn;
  private final ScanContext context;
  private final SortedMap<Stretch.Part, BlockProgress> blocks = new TreeMap<>();
  private final Map<Doubt, Remark> doubts = new TreeMap<>();
  private Stretch.Part current = new Stretch.Part(0, 0);
  private long attempted;
  private long rejected;
  private @Nullable String firstRejection;
  private final SortedMap<Integer, String> unseenColumns = new TreeMap<>();
  private @Nullable SluiceException failure;
  private boolean reported;

  /**
   * A ledger with no rows yet.
   *
   * @param needsEveryColumn whether a column that no row has is an error rather than a warning
   */
  public RejectLedger(
      TextTable table, RejectPolicy policy, boolean needsEveryColumn, ScanContext context) {
    this.table = table.name();
    this.files = table.files().size();
    this.limitOption = table.format().syntax().rejectLimit();
    this.policy = policy;
    this.needsEveryColumn = needsEveryColumn;
    this.context = context;
  }

  /** Fails once the rows whose turn has come break the policy, and ever after. */
  public synchronized void add(Stretch stretch, List<RejectedRow> rejects) {
    if (failure == null && stretch.part().compareTo(current) >= 0) {
      BlockProgress block = blocks.computeIfAbsent(stretch.part(), part -> new BlockProgress());
      int end = stretch.firstRow() + stretch.rows();
      if (!block.ended && (end > block.reported || stretch.endsBlock())) {
        int known = stretch.rejected().get(0, block.reported - stretch.firstRow()).cardinality();
        rejects.stream().skip(known).forEach(context::reject);
        block.reported = end;
        block.ended = stretch.endsBlock();
        block.endsFile = stretch.endsFile();
        block.waiting.add(stretch);
        judgeInTurn();
      }
    }
    throwIfFailed();
  }

  private void judgeInTurn() {
    for (BlockProgress block = blocks.get(current);
        block != null && judgeWaiting(block);
        block = blocks.get(current)) {
      blocks.remove(current);
      current =
          block.endsFile
              ? new Stretch.Part(current.file() + 1, 0)
              : new Stretch.Part(current.file(), current.block() + 1);
      if (current.file() == files) {
        judgeWholeTable();
      }
    }
  }

  /** Keeps the earliest remark of each kind. */
  public synchronized void addDoubt(int file, long line, Doubt doubt, String remark) {
    doubts.merge(doubt, new Remark(file, line, remark), Remark::earlier);
  }

  /** Judges the rows that still wait because the query stopped early. */
  public synchronized void settle() {
    blocks.values().forEach(this::judgeWaiting);
    throwIfFailed();
  }

  /** Warns of rejected rows and doubts. Only the first call does anything. */
  public synchronized void report() {
    if (reported) {
      return;
    }
    reported = true;
    blocks.values().forEach(this::judgeWaiting);
    if (firstRejection != null) {
      warn(summary() + ". First: " + firstRejection);
    }
    if (failure == null) {
      firstUnseen().ifPresent(phrase -> warn(table + ": no row that was read " + phrase));
    }
    doubts.values().forEach(remark -> warn(table + ": " + remark.text()));
  }

  private Optional<String> firstUnseen() {
    return unseenColumns.values().stream().findFirst();
  }

  /** Whether the block has been judged to its end. */
  private boolean judgeWaiting(BlockProgress block) {
    while (failure == null && !block.waiting.isEmpty()) {
      Stretch stretch = block.waiting.remove();
      judge(stretch, block.judged - stretch.firstRow());
      block.judged = stretch.firstRow() + stretch.rows();
    }
    return failure == null && block.ended;
  }

  private void judge(Stretch stretch, int from) {
    if (attempted == 0) {
      unseenColumns.clear();
      unseenColumns.putAll(stretch.rows() > 0 ? stretch.unseenColumns() : Map.of());
    } else if (stretch.rows() > 0) {
      unseenColumns.keySet().retainAll(stretch.unseenColumns().keySet());
    }
    if (firstRejection == null) {
      firstRejection = stretch.firstRejection();
    }
    if (firstRejection == null) {
      attempted += stretch.rows() - from;
      return;
    }
    for (int row = from; row < stretch.rows() && failure == null; row++) {
      attempted++;
      rejected += stretch.rejected().get(row) ? 1 : 0;
      if (policy instanceof RejectPolicy.Value value && rejected > value.limit()) {
        exceed(Long.toString(value.limit()));
      } else if (policy instanceof RejectPolicy.Percentage share
          && attempted % share.sampleRows() == 0) {
        judgeShare(share);
      }
    }
  }

  private void judgeShare(RejectPolicy.Percentage share) {
    BigDecimal percent = BigDecimal.valueOf(share.percent());
    if (BigDecimal.valueOf(100 * rejected)
            .compareTo(percent.multiply(BigDecimal.valueOf(attempted)))
        > 0) {
      exceed(percent.stripTrailingZeros().toPlainString() + " percent");
    }
  }

  private void judgeWholeTable() {
    if (policy instanceof RejectPolicy.Percentage share) {
      judgeShare(share);
    }
    if (failure == null && needsEveryColumn && !unseenColumns.isEmpty()) {
      failure =
          new SluiceException(
              ErrorCode.BAD_FILE, "No row of " + table + " " + firstUnseen().orElseThrow());
    }
  }

  private void exceed(String limit) {
    failure =
        new SluiceException(
            ErrorCode.REJECT_LIMIT_EXCEEDED,
            "%s, more than %s = %s allows. First: %s Fix the file or its format, or raise %s."
                .formatted(summary(), limitOption, limit, firstRejection, limitOption));
  }

  private String summary() {
    return "%s: %s %s rejected of %s read"
        .formatted(table, rejected, rejected == 1 ? "row" : "rows", attempted);
  }

  private void warn(String message) {
    context.warn(new Warning(WARNING_STATE, message));
  }

  private void throwIfFailed() {
    if (failure != null) {
      throw failure;
    }
  }
}
