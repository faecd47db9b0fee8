package dev.sluice.testing;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** A gateway in this JVM, on a free port, with folders of its own that closing deletes. */
public final class TestGateway implements AutoCloseable {
  public static final String PASSWORD = "Test-admin-9f3c";

  private final Path folder;
  private final GatewaySettings settings;
  private Gateway gateway;

  private TestGateway(Path folder, GatewaySettings settings) {
    this.folder = folder;
    this.settings = settings;
    this.gateway = Gateway.start(settings);
  }

  public static TestGateway start() throws IOException {
    return start(UnaryOperator.identity());
  }

  /** Starts with {@link Azurite#HOST} leading to the emulator. */
  public static TestGateway start(Azurite azurite) throws IOException {
    return start(settings -> settings.withEndpoints(Map.of(Azurite.HOST, azurite.endpoint())));
  }

  /** Starts with changed settings, such as other allowed folders. */
  public static TestGateway start(UnaryOperator<GatewaySettings> change) throws IOException {
    Path folder = Files.createTempDirectory("sluice-test-").toRealPath();
    Path lake = Files.createDirectory(folder.resolve("lake"));
    return new TestGateway(
        folder,
        change.apply(
            GatewaySettings.of(folder.resolve("data"))
                .withQuickHashing()
                .withAddress(GatewaySettings.DEFAULT_HOST, 0)
                .withAllowedDirectories(List.of(lake))
                .withAdminPassword(PASSWORD)));
  }

  /** A folder that the gateway may read, empty at first. */
  public Path lake() {
    return folder.resolve("lake");
  }

  public Path dataFolder() {
    return settings.dataFolder();
  }

  /** Changes with each restart. */
  public String jdbcUrl() {
    return gateway.jdbcUrl();
  }

  /** An HTTP address of the gateway. */
  public URI url(String path) {
    return URI.create(gateway.consoleUrl()).resolve(path);
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(jdbcUrl(), "admin", PASSWORD);
  }

  public Connection connectAs(String login, String password) throws SQLException {
    return DriverManager.getConnection(jdbcUrl(), login, password);
  }

  public Connection connect(String database) throws SQLException {
    String url = "jdbc:sluice://" + settings.host() + ":" + gateway.port() + "/" + database;
    return DriverManager.getConnection(url, "admin", PASSWORD);
  }

  /** {@link Sql#execute} on a new connection. */
  public void execute(String... scripts) throws SQLException {
    try (Connection connection = connect()) {
      Sql.execute(connection, scripts);
    }
  }

  /** {@link Sql#rows(Connection, String)} on a new connection. */
  public List<String> rows(String query) throws SQLException {
    try (Connection connection = connect()) {
      return Sql.rows(connection, query);
    }
  }

  /** {@link Gateway#drain}. */
  public void drain(Duration grace) {
    gateway.drain(grace);
  }

  /** Stops the gateway, and leaves its folders to be looked at. */
  public void stop() {
    gateway.close();
  }

  /** Stops the gateway and starts another on the same data folder. */
  public void restart() {
    gateway.close();
    gateway = Gateway.start(settings);
  }

  @Override
  public void close() throws IOException {
    gateway.close();
    MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
