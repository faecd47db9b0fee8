package dev.sluice.conformance.soak;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a gateway at rest holds, read from outside it. */
enum Gauge {
  /** The request history and the plan cache are bounded, but may still be filling. */
  HEAP_KB("Heap after GC, KB", 12 << 10),
  THREADS("Threads", 4),
  OPEN_FILES("Open files and sockets", 4),
  SPILL_FILES("Spill files", 0),
  POOLED_CONNECTIONS("Connections to PostgreSQL", 0);

  private static final Pattern LIVE_BYTES = Pattern.compile("(?m)^Total +\\d+ +(\\d+)");

  final String label;

  /** By how much it may grow. */
  final long allowance;

  Gauge(String label, long allowance) {
    this.label = label;
    this.allowance = allowance;
  }

  static Map<Gauge, Long> readAll(Rig rig) throws IOException, SQLException {
    Map<Gauge, Long> readings = new EnumMap<>(Gauge.class);
    for (Gauge gauge : values()) {
      readings.put(gauge, gauge.read(rig));
    }
    return readings;
  }

  private long read(Rig rig) throws IOException, SQLException {
    String pid = Long.toString(rig.gateway().handle().pid());
    return switch (this) {
      case HEAP_KB -> liveBytes(pid) >> 10;
      case THREADS -> count(Files.list(Path.of("/proc", pid, "task")));
      case OPEN_FILES -> count(Files.list(Path.of("/proc", pid, "fd")));
      case SPILL_FILES ->
          count(Files.walk(rig.dataFolder().resolve("spill")).filter(Files::isRegularFile));
      case POOLED_CONNECTIONS -> {
        try (Connection direct = rig.postgres().connect()) {
          yield Sql.rows(
                  direct,
                  "SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()")
              .size();
        }
      }
    };
  }

  /** The histogram is made after a full collection. */
  private static long liveBytes(String pid) throws IOException {
    Path jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd");
    Process process =
        new ProcessBuilder(jcmd.toString(), pid, "GC.class_histogram")
            .redirectErrorStream(true)
            .start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    Matcher total = LIVE_BYTES.matcher(output);
    if (!total.find()) {
      throw new IOException("jcmd gave no histogram: " + output);
    }
    return Long.parseLong(total.group(1));
  }

  private static long count(Stream<Path> paths) {
    try (paths) {
      return paths.count();
    }
  }
}
