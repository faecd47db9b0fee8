package dev.sluice.copy;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.text.RejectLedger;
import dev.sluice.format.text.TextTable;
import dev.sluice.scan.ScanContext;
import dev.sluice.store.FileCache;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Optional;

/** A whole copy, as {@link CopyWriter} left it, which a statement holds. */
record Copy(FileCache.Lease lease, long size, Summary summary) {
  /** Empty if the file was cut short or is not a copy. */
  static Optional<Copy> open(FileCache.Lease lease) {
    try (FileChannel file = FileChannel.open(lease.path())) {
      DataInputStream head = from(file, CopyWriter.MAGIC.length);
      long summaryStart = head.readLong();
      return head.readLong() == file.size()
          ? Optional.of(new Copy(lease, file.size(), Summary.read(from(file, summaryStart))))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException damaged) {
      return Optional.empty();
    }
  }

  /** Tells the ledger all that a scan of the table's file with this number would. */
  void replay(TextTable table, int number, RejectLedger ledger, ScanContext context) {
    for (Summary.Remark remark : summary.doubts()) {
      ledger.addDoubt(number, remark.line(), remark.doubt(), remark.text());
    }
    try (FileChannel file = FileChannel.open(lease.path())) {
      for (Summary.Journal journal : summary.journals()) {
        context.checkCancelled();
        DataInputStream input = from(file, journal.start());
        for (int left = journal.entries(); left > 0; left--) {
          JournalEntry entry = JournalEntry.read(input, table, number);
          ledger.add(entry.stretch(), entry.rejects());
        }
      }
    } catch (IOException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "The cached copy of %s cannot be read. Empty the cache folder."
              .formatted(table.files().get(number).name()),
          e);
    }
  }

  private static DataInputStream from(FileChannel file, long start) throws IOException {
    return new DataInputStream(
        new BufferedInputStream(Channels.newInputStream(file.position(start))));
  }
}
