package dev.sluice.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.RejectFolder;
import dev.sluice.scan.RejectedRow;
import dev.sluice.store.Keys;
import dev.sluice.store.WritableStore;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One statement's rejected rows for one folder, as two files: the rows as they were read, and in
 * the same order the reasons. They gather in the scratch folder. Not thread-safe.
 */
public final class RejectFiles implements Closeable {
  /** Readers skip a folder whose name begins with an underscore. */
  private static final String FOLDER = "_rejectedrows";

  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
  private static final int VALUE_LENGTH = 100;
  private static final CharMatcher LAYOUT = CharMatcher.anyOf("\t\r\n");

  private final RejectFolder folder;
  private final Path rowFile;
  private final Path reasonFile;
  private final Writer rows;
  private final Writer reasons;
  private final @Nullable JsonGenerator json;

  public RejectFiles(RejectFolder folder, Path scratchFolder) throws IOException {
    this.folder = folder;
    rowFile = scratchFolder.resolve("rejected-" + UUID.randomUUID());
    reasonFile = scratchFolder.resolve("reasons-" + UUID.randomUUID());
    // Unlike Files.newBufferedWriter, these take a reason that was cut inside a character.
    rows = new OutputStreamWriter(Files.newOutputStream(rowFile), UTF_8);
    reasons = new OutputStreamWriter(Files.newOutputStream(reasonFile), UTF_8);
    if (folder.style() == RejectFolder.Style.SERVERLESS) {
      json = new JsonFactory().createGenerator(reasons).useDefaultPrettyPrinter();
      json.writeStartArray();
    } else {
      json = null;
    }
  }

  public void add(RejectedRow row) throws IOException {
    rows.append(row.row()).append('\n');
    if (json == null) {
      String column = row.column() == null ? "" : ", column " + row.column();
      String reason = "%s line %s%s: %s".formatted(row.file(), row.line(), column, row.reason());
      reasons.append(LAYOUT.replaceFrom(reason, ' ')).append('\n');
      return;
    }
    json.writeStartObject();
    json.writeStringField("Error", row.reason());
    json.writeNumberField("Row", row.line());
    json.writeStringField("Column", row.column());
    json.writeStringField("Value", row.value() == null ? null : shortened(row.value()));
    json.writeStringField("File", row.file());
    json.writeEndObject();
  }

  /** Puts both files in the store, and returns the key of their folder. */
  public String publish(WritableStore store, String requestId, Instant submitted)
      throws IOException {
    if (json != null) {
      json.writeEndArray();
      json.flush();
    }
    rows.flush();
    reasons.flush();
    // Request ids start again with each gateway.
    String unique = UUID.randomUUID().toString().substring(0, 8);
    String stamp = STAMP.format(submitted);
    List<String> names =
        switch (folder.style()) {
          case SERVERLESS -> List.of(stamp + "-%s-%s/rows.txt", stamp + "-%s-%s/error.json");
          case HADOOP -> List.of(stamp + "/%s_data_%s.txt", stamp + "/%s_reason_%s.txt");
          case COPY -> List.of(stamp + "/%s_%s.Row.Txt", stamp + "/%s_%s.Error.Txt");
        };
    String base = Keys.join(folder.place().path(), FOLDER);
    String rowKey = Keys.join(base, names.get(0).formatted(requestId, unique));
    String reasonKey = Keys.join(base, names.get(1).formatted(requestId, unique));
    if (!store.create(rowKey, rowFile) || !store.create(reasonKey, reasonFile)) {
      throw new SluiceException(
          ErrorCode.OBJECT_EXISTS, store.describe(rowKey) + " exists. Run the statement again.");
    }
    return Keys.parent(rowKey);
  }

  @Override
  public void close() throws IOException {
    try (rows;
        reasons) {
      Files.deleteIfExists(rowFile);
      Files.deleteIfExists(reasonFile);
    }
  }

  private static String shortened(String value) {
    return value
        .codePoints()
        .limit(VALUE_LENGTH)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
