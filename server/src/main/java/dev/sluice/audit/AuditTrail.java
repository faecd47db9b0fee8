package dev.sluice.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Appends events to numbered files of JSON lines, and deletes the oldest. A line is handed to the
 * operating system at once, so it outlasts a kill of the process. Thread-safe.
 */
public final class AuditTrail implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(AuditTrail.class);
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String FILE_NAME = "audit-\\d{12}\\.jsonl";
  private static final long LARGEST_FILE = 4L << 20;
  private static final int FEWEST_FILES = 8;
  private static final Duration LONGEST_FILE = Duration.ofDays(1);
  private static final long RECENT_BYTES = 32L << 20;

  private final Path folder;
  private final Retention retention;
  private final InstantSource clock;
  private @Nullable OutputStream file;
  private Instant fileStarted = Instant.EPOCH;
  private long fileBytes;
  private long lostEvents;
  private boolean failing;
  private boolean closed;

  public AuditTrail(Path folder, Retention retention, InstantSource clock) {
    this.folder = folder;
    this.retention = retention;
    this.clock = clock;
  }

  /** A full disk must not stop all reading, so a line that cannot be written is only counted. */
  public synchronized void add(AuditEvent event) {
    if (closed) {
      return;
    }
    try {
      byte[] line = (JSON.writeValueAsString(event) + "\n").getBytes(UTF_8);
      currentFile().write(line);
      fileBytes += line.length;
      failing = false;
    } catch (IOException e) {
      if (!failing) {
        LOG.warn(
            "The audit trail in {} cannot be written, and loses events: {}", folder, e.toString());
      }
      failing = true;
      lostEvents++;
      // No line may follow half a line.
      closeFile();
    }
  }

  public synchronized long lostEvents() {
    return lostEvents;
  }

  /** The latest logins and requests, oldest first. A request that never ended has no status. */
  public List<AuditEvent> recent() {
    List<Path> newestFirst = new ArrayList<>();
    long bytes = 0;
    for (Path each : Lists.reverse(files())) {
      if (bytes < RECENT_BYTES) {
        newestFirst.add(each);
        bytes += each.toFile().length();
      }
    }
    List<AuditEvent> events = new ArrayList<>();
    Map<@Nullable String, Integer> unended = new HashMap<>();
    for (AuditEvent event :
        Lists.reverse(newestFirst).stream().flatMap(AuditTrail::read).toList()) {
      if (!event.event().equals(AuditEvent.END)) {
        unended.put(event.request(), events.size());
        events.add(event);
      } else {
        Optional.ofNullable(unended.remove(event.request()))
            .ifPresent(place -> events.set(place, events.get(place).endedBy(event)));
      }
    }
    return events;
  }

  /** The id of the request that began last, before this process or in it. */
  public Optional<String> lastRequest() {
    for (Path each : Lists.reverse(files())) {
      Optional<String> last =
          Lists.reverse(lines(each)).stream()
              .flatMap(AuditTrail::parse)
              .filter(event -> event.event().equals(AuditEvent.REQUEST))
              .findFirst()
              .map(AuditEvent::request);
      if (last.isPresent()) {
        return last;
      }
    }
    return Optional.empty();
  }

  /** Deletes the files that are past the retention. */
  public synchronized void prune() {
    if (fileStarted.plus(LONGEST_FILE).isBefore(clock.instant())) {
      closeFile();
    }
    long oldest = clock.instant().minus(retention.age()).toEpochMilli();
    long kept = fileLimit();
    List<Path> newestFirst = Lists.reverse(files());
    for (Path each :
        newestFirst.subList(file == null || newestFirst.isEmpty() ? 0 : 1, newestFirst.size())) {
      File old = each.toFile();
      kept += old.length();
      if ((kept > retention.bytes() || old.lastModified() < oldest) && !old.delete()) {
        LOG.warn("{} is past the audit trail's retention, but cannot be deleted.", old);
      }
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    closeFile();
  }

  private OutputStream currentFile() throws IOException {
    OutputStream open = file;
    if (open != null && fileBytes < fileLimit()) {
      return open;
    }
    closeFile();
    Files.createDirectories(folder);
    List<Path> files = files();
    long number = 1;
    if (!files.isEmpty()) {
      Path last = files.get(files.size() - 1);
      number = Long.parseLong(last.getFileName().toString().replaceAll("\\D", ""));
      number += Files.size(last) == 0 ? 0 : 1;
    }
    // Unlike a channel, this stream stays open when a cancelled statement's thread is interrupted.
    open =
        new FileOutputStream(
            folder.resolve(String.format(Locale.ROOT, "audit-%012d.jsonl", number)).toFile());
    file = open;
    fileStarted = clock.instant();
    fileBytes = 0;
    prune();
    return open;
  }

  private long fileLimit() {
    return Math.min(LARGEST_FILE, retention.bytes() / FEWEST_FILES);
  }

  private void closeFile() {
    try {
      if (file != null) {
        file.close();
      }
    } catch (IOException e) {
      LOG.warn("A file of the audit trail did not close cleanly: {}", e.toString());
    }
    file = null;
  }

  /** Oldest first. */
  private List<Path> files() {
    String[] names = folder.toFile().list((parent, name) -> name.matches(FILE_NAME));
    return names == null ? List.of() : Stream.of(names).sorted().map(folder::resolve).toList();
  }

  private static Stream<AuditEvent> read(Path file) {
    return lines(file).stream().flatMap(AuditTrail::parse);
  }

  private static List<String> lines(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8).lines().toList();
    } catch (NoSuchFileException pruned) {
      return List.of();
    } catch (IOException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "The audit file %s cannot be read (%s). Mend its permissions, or move it away."
              .formatted(file, e),
          e);
    }
  }

  private static Stream<AuditEvent> parse(String line) {
    try {
      return Stream.of(JSON.readValue(line, AuditEvent.class));
    } catch (JsonProcessingException cutShortByAFullDisk) {
      return Stream.empty();
    }
  }
}
