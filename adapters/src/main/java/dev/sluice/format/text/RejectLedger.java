package dev.sluice.format.text;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.error.Warning;
import dev.sluice.scan.ScanContext;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One table's rejected rows in one statement.
 *
 * <p>Rows are judged in the order of the files, as a lone reader would meet them: what parallel
 * readers report from later files waits for its turn. A row that is read twice counts once.
 */
public final class RejectLedger {
  private static final String WARNING_STATE = "01000";

  private static final class FileProgress {
    private final Deque<Stretch> waiting = new ArrayDeque<>(1);
    private long reported;
    private long judged;
    private boolean ended;
  }

  private final String table;
  private final RejectPolicy policy;
  private final ScanContext context;
  private final List<FileProgress> files;
  private final Map<FileCursor.Doubt, Map.Entry<Integer, String>> doubts = new TreeMap<>();
  private int currentFile;
  private long attempted;
  private long rejected;

  private @Nullable String firstRejection;
  private @Nullable String missingFields;
  private boolean sawAllFields;
  private @Nullable SluiceException failure;
  private boolean reported;

  public RejectLedger(TextTable table, RejectPolicy policy, ScanContext context) {
    this.table = table.name();
    this.policy = policy;
    this.context = context;
    this.files = table.files().stream().map(file -> new FileProgress()).toList();
  }

  /** Fails once the rows whose turn has come break the policy, and ever after. */
  synchronized void add(int fileIndex, Stretch stretch) {
    FileProgress file = files.get(fileIndex);
    long end = stretch.firstRow() + stretch.rows();
    if (failure == null && !file.ended && (end > file.reported || stretch.last())) {
      int seen =
          stretch.rejected().get(0, (int) (file.reported - stretch.firstRow())).cardinality();
      stretch.rejects().stream().skip(seen).forEach(context::reject);
      file.reported = end;
      file.ended = stretch.last();
      file.waiting.add(stretch);
      while (currentFile < files.size() && judgeWaiting(files.get(currentFile))) {
        if (++currentFile == files.size()) {
          judgeWholeTable();
        }
      }
    }
    throwIfFailed();
  }

  /** Keeps, of each kind, the remark about the earliest file. */
  synchronized void addDoubt(int fileIndex, FileCursor.Doubt doubt, String remark) {
    doubts.merge(doubt, Map.entry(fileIndex, remark), (a, b) -> a.getKey() <= b.getKey() ? a : b);
  }

  /** Judges the rows that still wait because the query stopped early. */
  public synchronized void settle() {
    files.forEach(this::judgeWaiting);
    throwIfFailed();
  }

  /** Tells the statement of the rejected rows. Only the first call does anything. */
  public synchronized void report() {
    if (reported) {
      return;
    }
    reported = true;
    files.forEach(this::judgeWaiting);

    if (firstRejection != null) {
      warn(summary() + ". First: " + firstRejection);
    }
    if (failure == null && !sawAllFields && missingFields != null) {
      warn(table + ": no row that was read " + missingFields);
    }
    doubts.values().forEach(doubt -> warn(table + ": " + doubt.getValue()));
  }

  /** Whether the file has been judged to its end. */
  private boolean judgeWaiting(FileProgress file) {
    while (failure == null && !file.waiting.isEmpty()) {
      Stretch stretch = file.waiting.remove();
      judge(stretch, (int) (file.judged - stretch.firstRow()));
      file.judged = stretch.firstRow() + stretch.rows();
    }
    return failure == null && file.ended;
  }

  private void judge(Stretch stretch, int from) {
    if (stretch.rows() > 0) {
      sawAllFields |= stretch.missingFields() == null;
      missingFields = stretch.missingFields();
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
        exceed("REJECT_VALUE = " + value.limit());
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
      exceed("REJECT_VALUE = " + percent.stripTrailingZeros().toPlainString() + " percent");
    }
  }

  private void judgeWholeTable() {
    if (policy instanceof RejectPolicy.Percentage share) {
      judgeShare(share);
    }
    if (failure == null && !sawAllFields && missingFields != null) {
      failure = new SluiceException(ErrorCode.BAD_FILE, "No row of " + table + " " + missingFields);
    }
  }

  private void exceed(String limit) {
    failure =
        new SluiceException(
            ErrorCode.REJECT_LIMIT_EXCEEDED,
            "%s, more than %s allows. First: %s Fix the file or its format, or raise REJECT_VALUE."
                .formatted(summary(), limit, firstRejection));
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
