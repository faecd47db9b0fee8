package dev.sluice.gateway;

import com.google.common.net.HostAndPort;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.sun.management.OperatingSystemMXBean;
import dev.sluice.accelerate.Accelerator;
import dev.sluice.admission.Admission;
import dev.sluice.audit.AuditTrail;
import dev.sluice.audit.Retention;
import dev.sluice.backup.Backups;
import dev.sluice.backup.Restore;
import dev.sluice.cluster.Clusters;
import dev.sluice.console.Console;
import dev.sluice.database.DatabasePools;
import dev.sluice.database.DatabaseSettings;
import dev.sluice.ddl.DefinitionRunner;
import dev.sluice.ddl.ExternalTables;
import dev.sluice.ddl.ServiceSecrets;
import dev.sluice.engine.Engine;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.Lake;
import dev.sluice.lake.LakeSettings;
import dev.sluice.monitor.Metrics;
import dev.sluice.monitor.Monitor;
import dev.sluice.protocol.HttpEndpoint;
import dev.sluice.protocol.HttpReply;
import dev.sluice.protocol.Site;
import dev.sluice.protocol.Transport;
import dev.sluice.security.AdminLogin;
import dev.sluice.security.Keyring;
import dev.sluice.security.Logins;
import dev.sluice.security.Passwords;
import dev.sluice.session.ClusterTidying;
import dev.sluice.session.GatewaySessions;
import dev.sluice.session.OpenSessions;
import dev.sluice.session.Services;
import dev.sluice.session.SessionFactory;
import dev.sluice.system.RequestLog;
import dev.sluice.transaction.Transactions;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running gateway. Several can run in one process, each on its own data folder. */
public final class Gateway implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Gateway.class);

  private final Deque<Runnable> stops = new ArrayDeque<>();
  private final Metrics metrics = new Metrics();
  private final String host;
  private final String scheme;
  private final OpenSessions openSessions;
  private final HttpEndpoint endpoint;
  private final int port;

  private Gateway(GatewaySettings settings) {
    host = settings.host();
    Transport transport = settings.protection().transport();
    transport.requireFitFor(host);
    scheme = transport.tls() == null ? "http" : "https";
    openSessions = new OpenSessions(settings.loadLimits());
    try {
      SessionFactory sessions = sessions(settings);
      Map<String, Site> sites =
          Map.of("/ui", new Console(sessions, Clock.systemUTC()), "/metrics", this::serveMetrics);
      endpoint = HttpEndpoint.start(sessions, sites, host, settings.port(), transport);
      stops.push(endpoint::close);
      port = endpoint.port();
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Returns once clients can connect. */
  public static Gateway start(GatewaySettings settings) {
    return new Gateway(settings);
  }

  /** Makes a data folder from a backup, whose password is asked for if it has one. */
  public static void restore(Path dataFolder, Path backup, Supplier<String> password) {
    try (DataFolder folder = DataFolder.open(dataFolder)) {
      Restore.into(folder.root(), backup, password);
    }
  }

  public int port() {
    return port;
  }

  public String jdbcUrl() {
    return "jdbc:sluice://" + HostAndPort.fromParts(host, port);
  }

  public String consoleUrl() {
    return scheme + "://" + HostAndPort.fromParts(host, port) + "/ui/";
  }

  /**
   * Refuses new work, lets what has begun go on for at most so long, and cancels the rest. Only
   * {@link #close} may follow.
   */
  public void drain(Duration grace) {
    endpoint.announceStop();
    openSessions.drain(grace);
  }

  @Override
  public synchronized void close() {
    while (!stops.isEmpty()) {
      try {
        stops.pop().run();
      } catch (SluiceException e) {
        // On a full disk, say. The other parts must still stop.
        LOG.warn("A part of the gateway did not stop cleanly", e);
      }
    }
  }

  private SessionFactory sessions(GatewaySettings settings) {
    Clock clock = Clock.systemUTC();
    DataFolder folder = DataFolder.open(settings.dataFolder());
    stops.push(folder::close);
    List<Path> allowed =
        settings.allowedDirectories().stream()
            .map(each -> existingFolder(each, "--allow-dir"))
            .toList();
    Path backupFolder = backupFolder(settings, folder, allowed);
    List<Path> readable =
        Stream.concat(allowed.stream(), Stream.of(folder.cache(), folder.spill())).toList();
    Engine engine =
        Engine.open(
            new Engine.Settings(
                folder.database(),
                folder.spill().resolve("engine"),
                readable,
                engineMemory(settings),
                settings.engineLimits().threads(),
                settings.spillBytes()));
    stops.push(engine::close);
    Transactions transactions = new Transactions(engine, clock, folder.spill());
    stops.push(transactions::close);
    Passwords passwords = new Passwords(settings.hashRounds(), clock);
    new AdminLogin(folder.root(), transactions, passwords)
        .setUp(settings.adminPassword(), settings.protection().resetsAdmin());
    Logins logins = new Logins(passwords, settings.protection().issuer(), clock);

    Lake lake =
        new Lake(
            new LakeSettings(
                allowed,
                settings.endpoints(),
                folder.root(),
                folder.cache(),
                folder.spill(),
                settings.cacheBytes()));
    stops.push(lake::close);
    Path plugins = settings.pluginFolder();
    DatabasePools databases =
        new DatabasePools(
            new DatabaseSettings(
                allowed,
                folder.root(),
                folder.spill(),
                plugins == null ? folder.plugins() : existingFolder(plugins, "--plugins")));
    stops.push(databases::close);
    ScheduledExecutorService timer = startTimer();
    Keyring keyring = Keyring.open(folder.root(), settings.hashRounds());
    transactions.define(edit -> ServiceSecrets.bringUpToDate(edit, keyring));
    keyring.serviceKeys().forgetRetired();
    ExternalTables externalTables = new ExternalTables(lake, databases, keyring);
    Clusters clusters = new Clusters(databases, folder.spill(), folder::gatewayId);
    transactions.afterCommit(new ClusterTidying(clusters, externalTables));
    Accelerator accelerator =
        Accelerator.start(
            transactions, folder.cache().resolve("results"), settings.cacheBytes() / 10, clock);
    stops.push(accelerator::close);
    AuditTrail audit = openAudit(folder, settings.auditRetention(), timer, clock);
    Monitor monitor = new Monitor(audit, metrics, transactions::catalog, clock);
    RequestLog requests = new RequestLog(clock, audit.lastRequest(), monitor);
    metrics.watch(requests, audit, folder.root());
    Services services =
        new Services(
            engine,
            transactions,
            lake,
            databases,
            clusters,
            externalTables,
            new DefinitionRunner(keyring, passwords, externalTables),
            accelerator,
            new Backups(backupFolder, folder.spill(), keyring),
            new Admission(settings.loadLimits(), timer),
            openSessions,
            requests,
            monitor,
            timer,
            clock);
    return new GatewaySessions(services, logins);
  }

  private ScheduledExecutorService startTimer() {
    ScheduledThreadPoolExecutor timer =
        new ScheduledThreadPoolExecutor(
            1, new ThreadFactoryBuilder().setDaemon(true).setNameFormat("sluice-timer").build());
    timer.setRemoveOnCancelPolicy(true);
    stops.push(timer::shutdownNow);
    return timer;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Pruning logs its own failures.
  private AuditTrail openAudit(
      DataFolder folder, Retention retention, ScheduledExecutorService timer, Clock clock) {
    AuditTrail audit = new AuditTrail(folder.audit(), retention, clock);
    stops.push(audit::close);
    timer.scheduleWithFixedDelay(audit::prune, 1, 1, TimeUnit.HOURS);
    return audit;
  }

  private CompletableFuture<HttpReply> serveMetrics(Site.Call call) {
    return CompletableFuture.supplyAsync(
        () ->
            new HttpReply(
                HttpStatus.OK_200, Metrics.CONTENT_TYPE, ByteBuffer.wrap(metrics.scrape())),
        call.workers());
  }

  private static Path backupFolder(GatewaySettings settings, DataFolder data, List<Path> allowed) {
    Path chosen = settings.backupFolder();
    if (chosen == null) {
      return data.backups();
    }
    Path folder = existingFolder(chosen, "--backup-dir");
    if (allowed.stream().anyMatch(folder::startsWith)) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "The --backup-dir %s lies under an --allow-dir, where tables could read it. Choose another."
              .formatted(folder));
    }
    return folder;
  }

  private static Path existingFolder(Path folder, String option) {
    try {
      return folder.toRealPath();
    } catch (IOException e) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "The folder %s, given with %s, does not exist.".formatted(folder, option),
          e);
    }
  }

  private static long engineMemory(GatewaySettings settings) {
    return settings.engineLimits().memoryBytes() > 0
        ? settings.engineLimits().memoryBytes()
        : ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize() / 2;
  }
}
