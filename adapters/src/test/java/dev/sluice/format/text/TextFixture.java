package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.format.ColumnOrigin;
import dev.sluice.scan.Scan;
import dev.sluice.testing.RecordingContext;
import dev.sluice.testing.Tables;
import dev.sluice.type.Column;
import java.io.ByteArrayInputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** A text table over files in memory, named f0, f1 and so on. Its terminator is a comma. */
final class TextFixture {
  final RecordingContext context = new RecordingContext();
  RejectLedger ledger;

  private final List<Column> columns;
  private final Map<String, String> options = new HashMap<>(Map.of("FIELD_TERMINATOR", ","));
  private RejectPolicy policy = RejectPolicy.NONE;
  private boolean hadoop;

  TextFixture(String columns) {
    this.columns = Tables.columns(columns);
  }

  TextFixture with(String option, String value) {
    options.put(option, value);
    return this;
  }

  TextFixture quoted() {
    return with("STRING_DELIMITER", "0x22");
  }

  TextFixture hadoop() {
    hadoop = true;
    return this;
  }

  TextFixture gzip() {
    return with("DATA_COMPRESSION", "GZIP");
  }

  TextFixture allowing(RejectPolicy rejects) {
    policy = rejects;
    return this;
  }

  Scan scan(String... contents) {
    return scan(Stream.of(contents).map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new));
  }

  Scan scan(byte[]... contents) {
    List<TextFile> files = new ArrayList<>();
    for (byte[] content : contents) {
      files.add(
          new TextFile(
              "f" + files.size(),
              content.length,
              Map.of(),
              Set.of(),
              () -> new ByteArrayInputStream(content)));
    }
    TextTable table =
        new TextTable(
            "t",
            columns,
            Collections.nCopies(columns.size(), ColumnOrigin.IMPLIED),
            TextFormat.of(OptionSyntax.FILE_FORMAT, options),
            hadoop,
            files);
    ledger = new RejectLedger(table, policy, true, context);
    return new TextScan(
        table,
        FileSpan.all(table),
        column -> true,
        new DelimitedFiles(table, context),
        ledger,
        context);
  }

  List<String> rows(String... contents) {
    List<String> rows = Tables.rows(scan(contents));
    ledger.report();
    return rows;
  }

  List<String> rows(byte[] content) {
    return Tables.rows(scan(content));
  }
}
