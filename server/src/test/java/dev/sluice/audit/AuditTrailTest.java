package dev.sluice.audit;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditTrailTest {
  private static final Retention SMALL = new Retention(16_000, Duration.ofDays(3));

  @TempDir Path folder;
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.now());

  @Test
  void theOldestEventsGoPastTheSizeAndAllPastTheAge() {
    try (AuditTrail trail = new AuditTrail(folder, SMALL, now::get)) {
      for (int number = 1; number <= 1000; number++) {
        trail.add(request(number, "SELECT 1"));
      }
      assertThat(Stream.of(folder.toFile().listFiles()).mapToLong(File::length).sum())
          .isBetween(10_000L, SMALL.bytes());
      assertThat(trail.lastRequest()).contains("QID1000");
      assertThat(trail.recent())
          .extracting(AuditEvent::request)
          .doesNotContain("QID1")
          .endsWith("QID999", "QID1000");

      now.set(now.get().plus(Duration.ofDays(2)));
      trail.prune();
      assertThat(trail.recent()).isNotEmpty();
      now.set(now.get().plus(Duration.ofDays(2)));
      trail.prune();
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void storedLinesAreReadEvenBesideOneThatWasCutShort() throws IOException {
    Files.writeString(
        folder.resolve("audit-000000000007.jsonl"),
        """
        {"time":"2026-01-02T03:04:05Z","event":"login","session":"SID1","login":"ana","client":"127.0.0.1","status":"Completed"}
        {"time":"2026-01-02T03:04:06Z","event":"request","request":"QID4","session":"SID1","login":"ana","database":"d","command":"SELECT 1 / 0"}
        {"time":"2026-01-02T03:04:07Z","event":"end","request":"QID4","status":"Failed","error":8134,"milliseconds":12}
        {"time":"2026-01-02T03:04:08Z","event":"requ""");
    try (AuditTrail trail = new AuditTrail(folder, SMALL, now::get)) {
      assertThat(trail.lastRequest()).contains("QID4");
      trail.add(request(5, "two\nlines"));
      assertThat(trail.recent())
          .containsExactly(
              AuditEvent.login(
                  Instant.parse("2026-01-02T03:04:05Z"), "SID1", "ana", "127.0.0.1", null),
              new AuditEvent(
                  "2026-01-02T03:04:06Z",
                  "request",
                  "QID4",
                  "SID1",
                  "ana",
                  null,
                  "d",
                  "SELECT 1 / 0",
                  "Failed",
                  8134,
                  12L),
              request(5, "two\nlines"));
    }
  }

  @Test
  void eventsThatCannotBeWrittenAreCountedAndWritingResumes() throws IOException {
    Path blocked = Files.createFile(folder.resolve("audit"));
    try (AuditTrail trail = new AuditTrail(blocked, SMALL, now::get)) {
      trail.add(request(1, ""));
      Files.delete(blocked);
      trail.add(request(2, ""));
      assertThat(trail.lostEvents()).isEqualTo(1);
      assertThat(trail.recent()).containsExactly(request(2, ""));
    }
  }

  private AuditEvent request(int number, String command) {
    return AuditEvent.request(now.get(), "QID" + number, "SID1", "ana", "d", command);
  }
}
