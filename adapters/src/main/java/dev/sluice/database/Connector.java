package dev.sluice.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Strings;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.LocalStore;
import dev.sluice.store.ObjectStore;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** Opens read-only connections, with the session settings that bear on meaning fixed. */
final class Connector {
  static final int TIMEOUT_SECONDS = 5;

  /** A coordinator answers every second or so, even while its query has no rows. */
  private static final int TRINO_SILENCE_SECONDS = 15;

  private final LocalStore files;
  private final PluginDrivers plugins;

  Connector(DatabaseSettings settings) {
    this.files =
        new LocalStore(
            settings.allowedDirectories(), List.of(settings.dataFolder(), settings.spillFolder()));
    this.plugins = new PluginDrivers(settings.pluginFolder());
  }

  static Link link(Product product, Connection connection) throws SQLException {
    return switch (product) {
      case POSTGRESQL -> new PostgresLink(connection);
      case MYSQL, MARIADB -> new MariaDbLink(connection);
      case SQL_SERVER -> new SqlServerLink(connection);
      case SQLITE -> new SqliteLink(connection);
      case TRINO -> new TrinoLink(connection);
      case OTHER -> new StandardLink(connection);
    };
  }

  Connection connect(DatabaseSource source, @Nullable String database) throws SQLException {
    Properties properties = new Properties();
    properties.putAll(source.location().properties());
    // With none given, drivers would try the gateway's own account and its password file.
    properties.setProperty("user", Objects.requireNonNullElse(source.user(), "sluice"));
    properties.setProperty("password", Strings.nullToEmpty(source.password()));
    String url = source.location().url();
    return switch (source.location().product()) {
      case POSTGRESQL -> postgres(url, Objects.requireNonNull(database), properties);
      case MYSQL, MARIADB -> mariaDb(url, properties);
      case SQL_SERVER -> sqlServer(url, Objects.requireNonNull(database), properties);
      case SQLITE -> sqlite(source);
      case TRINO -> trino(url, Objects.requireNonNull(database), properties);
      case OTHER -> plugins.driverFor(source).connect(url, properties);
    };
  }

  private static Connection postgres(String url, String database, Properties properties)
      throws SQLException {
    properties.setProperty("connectTimeout", Integer.toString(TIMEOUT_SECONDS));
    properties.setProperty("socketTimeout", Integer.toString(TIMEOUT_SECONDS));
    properties.setProperty("cancelSignalTimeout", "2");
    properties.setProperty("tcpKeepAlive", "true");
    // Without these, the driver offers the gateway's own client certificate and Kerberos ticket.
    properties.setProperty("sslcert", "");
    properties.setProperty("sslkey", "");
    properties.setProperty("gssEncMode", "disable");
    properties.setProperty("requireAuth", "!gss,!sspi");
    Driver driver = new org.postgresql.Driver();
    Connection connection;
    try {
      connection = driver.connect(url + URLEncoder.encode(database, UTF_8), properties);
    } catch (SQLException e) {
      if (!"3D000".equals(e.getSQLState())) {
        throw e;
      }
      String spelled = postgresDatabase(driver, url, database, properties).orElseThrow(() -> e);
      connection = driver.connect(url + URLEncoder.encode(spelled, UTF_8), properties);
    }
    return prepared(connection, PostgresLink.SESSION);
  }

  /** The database whose name differs only in case, if the server lets us look. */
  private static Optional<String> postgresDatabase(
      Driver driver, String url, String written, Properties properties) {
    try (Connection lobby = driver.connect(url + "postgres", properties)) {
      return TablePath.match(
          written, Link.collect(lobby.getMetaData().getCatalogs(), row -> row.getString(1)));
    } catch (SQLException e) {
      return Optional.empty();
    }
  }

  private static Connection mariaDb(String url, Properties properties) throws SQLException {
    properties.setProperty("connectTimeout", Integer.toString(TIMEOUT_SECONDS * 1000));
    properties.setProperty("allowLocalInfile", "false");
    properties.setProperty("tinyInt1isBit", "false");
    properties.setProperty("useCatalogTerm", "SCHEMA");
    properties.setProperty(
        "restrictedAuth", "mysql_native_password,caching_sha2_password,client_ed25519,parsec");
    return prepared(
        new org.mariadb.jdbc.Driver().connect(url, properties),
        MariaDbLink.SESSION,
        "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
  }

  private static Connection sqlServer(String url, String database, Properties properties)
      throws SQLException {
    properties.setProperty("databaseName", database);
    properties.setProperty("loginTimeout", Integer.toString(TIMEOUT_SECONDS));
    properties.setProperty("connectRetryCount", "0");
    return prepared(
        new com.microsoft.sqlserver.jdbc.SQLServerDriver().connect(url, properties),
        "SET ANSI_NULLS, ANSI_WARNINGS, ARITHABORT, CONCAT_NULL_YIELDS_NULL ON");
  }

  /** This contacts nothing: each query is a series of HTTP requests. */
  private static Connection trino(String url, String catalog, Properties properties)
      throws SQLException {
    if (properties.getProperty("password", "").isEmpty()) {
      properties.remove("password");
    } else if (!Boolean.parseBoolean(properties.getProperty("SSL", "" + url.endsWith(":443")))) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "Trino takes a password only over TLS. Add CONNECTION_OPTIONS = 'SSL=true', or use a credential without a SECRET.");
    }
    properties.setProperty("timezone", "UTC");
    properties.setProperty("timeout", TRINO_SILENCE_SECONDS + "s");
    Connection connection = new io.trino.jdbc.TrinoDriver().connect(url, properties);
    connection.setCatalog(catalog.toLowerCase(Locale.ROOT));
    return connection;
  }

  /**
   * Changes when open connections must not be used again. One to SQLite would go on reading a file
   * that has been replaced.
   */
  String generation(DatabaseSource source) {
    if (source.location().product() != Product.SQLITE) {
      return "";
    }
    try {
      return files.find(source.location().url()).map(ObjectStore.Entry::version).orElse("");
    } catch (SluiceException e) {
      // Connecting fails in the same way, and names the source.
      return "";
    }
  }

  private Connection sqlite(DatabaseSource source) throws SQLException {
    Path file = files.resolve(source.location().url());
    if (!Files.isRegularFile(file)) {
      throw new SluiceException(
          ErrorCode.SOURCE_NOT_FOUND, "There is no file " + source.location().url() + ".");
    }
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    return prepared(
        config.createConnection("jdbc:sqlite:" + file.toUri()), "PRAGMA trusted_schema = OFF");
  }

  private static Connection prepared(Connection connection, String... settings)
      throws SQLException {
    try {
      for (String sql : settings) {
        Link.execute(connection, sql);
      }
      // Logging in has a time limit. A query has only its statement's.
      connection.setNetworkTimeout(Runnable::run, 0);
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }
}
