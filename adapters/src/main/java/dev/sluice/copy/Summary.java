package dev.sluice.copy;

import dev.sluice.format.text.Doubt;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * What reading a file showed, beside its rows.
 *
 * @param lacksColumns whether some column is in none of its rows
 * @param overlong the columns that the copy cannot give, because some text did not fit them
 */
record Summary(
    boolean hasRejects,
    boolean lacksColumns,
    BitSet overlong,
    List<Remark> doubts,
    List<Journal> journals) {
  record Remark(Doubt doubt, long line, String text) {}

  /** Where so many {@link JournalEntry entries} stand in the copy. */
  record Journal(long start, int entries) {}

  /** Whether nothing in the file can lead to a warning or an error. */
  boolean isClean() {
    return !hasRejects && !lacksColumns && doubts.isEmpty();
  }

  void write(DataOutputStream output) throws IOException {
    output.writeBoolean(hasRejects);
    output.writeBoolean(lacksColumns);
    Fields.write(output, overlong);
    output.writeInt(doubts.size());
    for (Remark remark : doubts) {
      Fields.write(output, remark.doubt().name());
      output.writeLong(remark.line());
      Fields.write(output, remark.text());
    }
    output.writeInt(journals.size());
    for (Journal journal : journals) {
      output.writeLong(journal.start());
      output.writeInt(journal.entries());
    }
  }

  static Summary read(DataInputStream input) throws IOException {
    boolean hasRejects = input.readBoolean();
    boolean lacksColumns = input.readBoolean();
    BitSet overlong = Fields.bits(input);
    List<Remark> doubts = new ArrayList<>();
    for (int left = input.readInt(); left > 0; left--) {
      doubts.add(
          new Remark(Doubt.valueOf(Fields.text(input)), input.readLong(), Fields.text(input)));
    }
    List<Journal> journals = new ArrayList<>();
    for (int left = input.readInt(); left > 0; left--) {
      journals.add(new Journal(input.readLong(), input.readInt()));
    }
    return new Summary(hasRejects, lacksColumns, overlong, doubts, journals);
  }
}
