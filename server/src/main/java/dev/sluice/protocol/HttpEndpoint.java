package dev.sluice.protocol;

import com.google.common.base.Throwables;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.SessionFactory;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The gateway's port: a health check, our driver's protocol, stock Avatica's, and sites. */
public final class HttpEndpoint implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpEndpoint.class);

  /** Binding a statement recurses as deeply as the statement nests. */
  private static final long WORKER_STACK_BYTES = 64L << 20;

  private static final Duration SOCKET_IDLE_LIMIT = Duration.ofMinutes(5);
  private static final Duration REAP_INTERVAL = Duration.ofMinutes(1);
  private static final Duration STOP_WAIT = Duration.ofSeconds(10);

  private final ExecutorService workers =
      Executors.newCachedThreadPool(work -> daemon(work, "sluice-worker"));
  private final ScheduledExecutorService reaper =
      Executors.newSingleThreadScheduledExecutor(work -> daemon(work, "sluice-reaper"));
  private final DriverProtocol driver;
  private final AvaticaProtocol avatica;
  private final Map<String, Site> sites;
  private final Routes routes;
  private final Server server;
  private final ServerConnector connector;

  private HttpEndpoint(
      SessionFactory sessions, Map<String, Site> sites, Transport transport, InstantSource clock) {
    this.sites = sites;
    driver = new DriverProtocol(sessions, workers, clock);
    avatica = new AvaticaProtocol(sessions, workers, clock);
    QueuedThreadPool threads = new QueuedThreadPool();
    threads.setName("sluice-http");
    // Otherwise the threads of a burst end at one a minute.
    threads.setMaxEvictCount(threads.getMaxThreads());
    server = new Server(threads);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    connector = transport.connector(server, http);
    connector.setIdleTimeout(SOCKET_IDLE_LIMIT.toMillis());
    server.addConnector(connector);
    routes = new Routes(transport, driver, avatica, sites, workers);
    server.setHandler(routes);
  }

  /**
   * Starts to serve.
   *
   * @param sites by their paths, such as {@code /ui}. They are closed with the endpoint.
   * @param port 0 for any free one
   */
  public static HttpEndpoint start(
      SessionFactory sessions,
      Map<String, Site> sites,
      String host,
      int port,
      Transport transport) {
    return start(sessions, sites, host, port, transport, InstantSource.system());
  }

  static HttpEndpoint start(
      SessionFactory sessions,
      Map<String, Site> sites,
      String host,
      int port,
      Transport transport,
      InstantSource clock) {
    HttpEndpoint endpoint = new HttpEndpoint(sessions, sites, transport, clock);
    try {
      endpoint.listen(host, port);
    } catch (Exception e) {
      endpoint.close();
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "Cannot listen on %s:%s: %s. Stop what is using the port, or choose another host or port."
              .formatted(host, port, Throwables.getRootCause(e).getMessage()),
          e);
    }
    return endpoint;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Reaping logs its own failures.
  private void listen(String host, int port) throws Exception {
    connector.setHost(host);
    connector.setPort(port);
    server.start();
    long interval = REAP_INTERVAL.toMillis();
    reaper.scheduleWithFixedDelay(this::reapIdle, interval, interval, TimeUnit.MILLISECONDS);
  }

  public int port() {
    return connector.getLocalPort();
  }

  /** Makes the health check fail, so that a load balancer sends no more clients. */
  public void announceStop() {
    routes.announceStop();
  }

  void reapIdle() {
    Failures.logged(driver::reapIdle);
    Failures.logged(avatica::reapIdle);
    sites.values().forEach(site -> Failures.logged(site::reapIdle));
  }

  /** Stops listening, closes every session and waits for their work to stop. */
  @Override
  public void close() {
    // The port goes first, so that clients see a lost link and not a cancelled statement.
    Failures.logged(server::stop);
    reaper.shutdown();
    driver.close();
    avatica.close();
    sites.values().forEach(Failures::logged);
    workers.shutdown();
    try {
      if (!workers.awaitTermination(STOP_WAIT.toMillis(), TimeUnit.MILLISECONDS)) {
        LOG.warn("Some statements were still running when the server stopped.");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Thread daemon(Runnable work, String name) {
    Thread thread = new Thread(null, work, name, WORKER_STACK_BYTES);
    thread.setDaemon(true);
    return thread;
  }
}
