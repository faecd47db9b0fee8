package dev.sluice.monitor;

import dev.sluice.audit.AuditTrail;
import dev.sluice.system.RequestLog;
import dev.sluice.system.RequestRecord;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.CounterWithCallback;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * One gateway's totals, for Prometheus. They are read without a login, so every label value is a
 * constant of this class or an error's number. Thread-safe.
 */
public final class Metrics {
  public static final String CONTENT_TYPE = PrometheusTextFormatWriter.CONTENT_TYPE;

  private final PrometheusRegistry registry = new PrometheusRegistry();
  private final Counter requests = counter("requests", "Requests that have ended.", "status");
  private final Counter errors = counter("errors", "Failed requests, by error number.", "number");
  private final Counter logins = counter("logins", "Attempts to log in.", "outcome");
  private final Counter accelerated =
      counter("accelerated_requests", "Requests that a cache or a view served.", "by");
  private final Counter fetchedBytes = counter("fetched_bytes", "Bytes fetched from blob stores.");
  private final Counter sourceRows = counter("source_rows", "Rows read from databases.");
  private final Counter rejectedRows =
      counter("rejected_rows", "Rows of files that were rejected.");
  private final Histogram durations =
      Histogram.builder()
          .name("sluice_request_duration_seconds")
          .help("From a request's arrival until its last row was sent.")
          .classicOnly()
          .classicUpperBounds(0.005, 0.025, 0.1, 0.25, 1, 2.5, 10, 30, 120, 600)
          .withoutExemplars()
          .register(registry);
  private boolean watchesJvm;

  public Metrics() {
    // A series that is absent until its first event has no rate at that event.
    List.of("completed", "failed", "cancelled").forEach(requests::initLabelValues);
    List.of("accepted", "refused").forEach(logins::initLabelValues);
    List.of("result_cache", "plan_cache", "materialized_view")
        .forEach(accelerated::initLabelValues);
  }

  /** Adds the values that are looked up at each scrape. */
  public void watch(RequestLog log, AuditTrail audit, Path dataFolder) {
    gauge("sessions", "Open connections.")
        .callback(value -> value.call(log.sessionCount()))
        .register(registry);
    gauge("unfinished_requests", "Requests at work, or waiting.")
        .labelNames("status")
        .callback(
            value -> {
              value.call((double) log.countUnfinished("Running"), "running");
              value.call((double) log.countUnfinished("Suspended"), "suspended");
            })
        .register(registry);
    gauge("data_folder_free_bytes", "Free space on the data folder's disk.")
        .callback(value -> value.call((double) dataFolder.toFile().getUsableSpace()))
        .register(registry);
    CounterWithCallback.builder()
        .name("sluice_audit_lost_events_total")
        .help("Events that could not be written to the audit trail.")
        .callback(value -> value.call((double) audit.lostEvents()))
        .register(registry);
  }

  /** In Prometheus's text format. */
  public synchronized byte[] scrape() {
    if (!watchesJvm) {
      // Left until now, since a gateway that nobody scrapes starts faster without them.
      watchesJvm = true;
      JvmMemoryMetrics.builder().register(registry);
      JvmGarbageCollectorMetrics.builder().register(registry);
      JvmThreadsMetrics.builder().register(registry);
      ProcessMetrics.builder().register(registry);
    }
    ByteArrayOutputStream text = new ByteArrayOutputStream();
    try {
      PrometheusTextFormatWriter.create().write(text, registry.scrape());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toByteArray();
  }

  void countLogin(boolean accepted) {
    logins.labelValues(accepted ? "accepted" : "refused").inc();
  }

  void count(RequestRecord.Snapshot ending) {
    RequestRecord request = ending.request();
    requests.labelValues(ending.status().toLowerCase(Locale.ROOT)).inc();
    durations.observe(ending.elapsedMillis() / 1000.0);
    if (ending.errorNumber() != null) {
      errors.labelValues(ending.errorNumber().toString()).inc();
    }
    fetchedBytes.inc(request.bytesFetched());
    sourceRows.inc(request.sourceRows());
    rejectedRows.inc(request.rejectedRows());
    countIf(Objects.equals(request.resultCacheHit(), 1), "result_cache");
    countIf(Objects.equals(request.planCacheHit(), true), "plan_cache");
    countIf(request.materializedViews() != null, "materialized_view");
  }

  private void countIf(boolean served, String by) {
    if (served) {
      accelerated.labelValues(by).inc();
    }
  }

  private Counter counter(String name, String help, String... labels) {
    return Counter.builder()
        .name("sluice_" + name + "_total")
        .help(help)
        .labelNames(labels)
        .withoutExemplars()
        .register(registry);
  }

  private static GaugeWithCallback.Builder gauge(String name, String help) {
    return GaugeWithCallback.builder().name("sluice_" + name).help(help);
  }
}
