package dev.sluice.copy;

import dev.sluice.format.text.Stretch;
import dev.sluice.format.text.TextTable;
import dev.sluice.scan.RejectedRow;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One thing that a scan told the ledger. It is stored without its table or its place in it. */
record JournalEntry(Stretch stretch, List<RejectedRow> rejects) {
  byte[] encode() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream output = new DataOutputStream(bytes);
    output.writeInt(stretch.unseenColumns().size());
    for (Map.Entry<Integer, String> unseen : stretch.unseenColumns().entrySet()) {
      output.writeInt(unseen.getKey());
      Fields.write(output, unseen.getValue());
    }
    output.writeLong(stretch.part().block());
    output.writeInt(stretch.firstRow());
    output.writeInt(stretch.rows());
    Fields.write(output, stretch.rejected());
    Fields.writeNullable(output, stretch.firstRejection());
    output.writeBoolean(stretch.endsBlock());
    output.writeBoolean(stretch.endsFile());
    for (RejectedRow reject : rejects) {
      output.writeLong(reject.line());
      Fields.writeNullable(output, reject.column());
      Fields.writeNullable(output, reject.value());
      Fields.write(output, reject.reason());
      Fields.write(output, reject.row());
    }
    return bytes.toByteArray();
  }

  /** The entry as a scan of the table's file with this number would make it. */
  static JournalEntry read(DataInputStream input, TextTable table, int file) throws IOException {
    Map<Integer, String> unseen = new HashMap<>();
    for (int left = input.readInt(); left > 0; left--) {
      unseen.put(input.readInt(), Fields.text(input));
    }
    Stretch stretch =
        new Stretch(
            new Stretch.Part(file, input.readLong()),
            input.readInt(),
            input.readInt(),
            Fields.bits(input),
            Fields.nullableText(input),
            unseen,
            input.readBoolean(),
            input.readBoolean());
    List<RejectedRow> rejects = new ArrayList<>();
    for (int left = stretch.rejected().cardinality(); left > 0; left--) {
      rejects.add(
          new RejectedRow(
              table.name(),
              table.files().get(file).name(),
              input.readLong(),
              Fields.nullableText(input),
              Fields.nullableText(input),
              Fields.text(input),
              Fields.text(input)));
    }
    return new JournalEntry(stretch, rejects);
  }
}
