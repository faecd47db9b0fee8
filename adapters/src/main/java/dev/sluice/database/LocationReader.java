package dev.sluice.database;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Turns a LOCATION and its options into a driver's URL and properties. Only text that matched a
 * narrow pattern goes into a URL, and only the options named here become properties.
 */
final class LocationReader {
  private static final int DEFAULT_POOL_SIZE = 10;
  private static final int LARGEST_POOL_SIZE = 1000;
  private static final int HIGHEST_PORT = 65_535;
  private static final String HOST = "(?<host>\\w[\\w.-]*+|\\[[0-9a-fA-F:.]++])";
  private static final String INSTANCE = "(?:\\\\(?<instance>[\\w$#-]++))?";
  private static final Pattern ADDRESS =
      Pattern.compile(
          "(?<prefix>\\p{Alpha}++)://"
              + HOST
              + INSTANCE
              + "(?:[:,](?<port>\\d{1,5}))?(?:/(?<database>[\\p{L}\\w$. -]++)?)?");
  private static final Pattern SERVER_OPTION = Pattern.compile("%s" + INSTANCE);
  private static final Pattern SQLITE = Pattern.compile("(?i)sqlite://(/[^?\\p{Cntrl}]++)");
  private static final Pattern PLUGIN =
      Pattern.compile(
          "jdbc:(?<prefix>[a-z0-9]++)(?<transport>:(?:tcp|ssl|hsqls?|https?))?://"
              + HOST
              + "(?::\\d{1,5})?(?:/[\\w.-]*+)?");

  /** Drivers that run inside the gateway, or that have a prefix and an allow-list of their own. */
  private static final Set<String> NOT_PLUGINS =
      Set.of(
          "calcite",
          "duckdb",
          "avatica",
          "sqlite",
          "postgresql",
          "mysql",
          "mariadb",
          "sqlserver",
          "trino");

  private final ConnectionOptions options;
  private final Map<String, String> properties = new HashMap<>();

  LocationReader(ConnectionOptions options) {
    this.options = options;
  }

  DatabaseLocation read(String location) {
    String lower = location.toLowerCase(Locale.ROOT);
    if (lower.startsWith("sqlite:")) {
      Matcher file = match(SQLITE, location, "sqlite:///absolute/path/to/file");
      return finish(Product.SQLITE, file.group(1), null);
    }
    if (lower.startsWith("jdbc:")) {
      return plugin(location);
    }
    Matcher address = match(ADDRESS, location, "prefix://host[:port][/database]");
    String prefix = address.group("prefix").toLowerCase(Locale.ROOT);
    String kind = prefix.equals("odbc") ? odbcKind() : prefix;
    if (address.group("instance") != null && !kind.equals("sqlserver")) {
      throw invalid("names an instance, which only SQL Server has.");
    }
    return switch (kind) {
      case "postgres", "postgresql" -> postgres(address);
      case "mysql" -> mysql(Product.MYSQL, address);
      case "mariadb" -> mysql(Product.MARIADB, address);
      case "sqlserver" -> sqlServer(address);
      case "oracle" -> oracle(address);
      case "trino" -> trino(address);
      default -> throw invalid("has the prefix " + prefix + ", which is not a database's.");
    };
  }

  private String odbcKind() {
    String driver = options.text("Driver").orElse("").toLowerCase(Locale.ROOT).replace(" ", "");
    return List.of("postgres", "mariadb", "mysql", "sqlserver", "oracle").stream()
        .filter(driver::contains)
        .findFirst()
        .orElseThrow(
            () ->
                ConnectionOptions.invalid(
                    "of an odbc:// source needs a Driver that names PostgreSQL, MySQL, MariaDB, SQL"
                        + " Server or Oracle. For another database, put its JDBC driver in the"
                        + " plugins folder and write LOCATION = 'jdbc:name://host:port/database'."));
  }

  private DatabaseLocation postgres(Matcher address) {
    options
        .choice(
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full"), "SSLMode")
        .ifPresent(mode -> properties.put("sslmode", mode));
    if (properties.getOrDefault("sslmode", "").startsWith("verify")) {
      // The JVM's trust store, as for the other drivers, in place of a file in the home folder.
      properties.put("sslfactory", "org.postgresql.ssl.DefaultJavaSSLFactory");
    }
    properties.put("ApplicationName", applicationName());
    // These tune how the ODBC driver fetches, and rows always stream here.
    options.flag("UseDeclareFetch");
    options.number(Integer.MAX_VALUE, "Fetch");
    return finish(
        Product.POSTGRESQL, "jdbc:postgresql://" + server(address, 5432) + "/", database(address));
  }

  private DatabaseLocation mysql(Product product, Matcher address) {
    List<String> modes =
        List.of(
            "disable",
            "trust",
            "verify-ca",
            "verify-full",
            "disabled",
            "required",
            "verify_identity");
    options
        .choice(modes, "SSLMode")
        .map(
            mode ->
                switch (mode) {
                  case "disabled" -> "disable";
                  case "required" -> "trust";
                  case "verify_identity" -> "verify-full";
                  default -> mode;
                })
        .ifPresent(mode -> properties.put("sslMode", mode));
    options
        .flag("AllowPublicKeyRetrieval", "GET_SERVER_PUBLIC_KEY")
        .ifPresent(allow -> properties.put("allowPublicKeyRetrieval", allow));
    options.choice(List.of("utf8", "utf8mb4"), "Charset");
    return finish(product, "jdbc:mariadb://" + server(address, 3306) + "/", database(address));
  }

  private DatabaseLocation sqlServer(Matcher address) {
    String instance = address.group("instance");
    Optional<String> server = options.text("Server");
    if (server.isPresent()) {
      Matcher named = SERVER_OPTION.matcher(server.get());
      if (!named.matches() || instance != null) {
        throw ConnectionOptions.invalid(
            "may have Server only as %s\\instance, and only if LOCATION names no instance.");
      }
      instance = named.group("instance");
    }
    if (instance != null) {
      properties.put("instanceName", instance);
    }
    // The driver takes an IPv6 address only as a property.
    properties.put("serverName", address.group("host").replaceAll("[\\[\\]]", ""));
    port(address).ifPresent(port -> properties.put("portNumber", port.toString()));
    properties.put("applicationName", applicationName());
    options
        .choice(List.of("true", "false", "strict", "mandatory", "optional"), "Encrypt")
        .map(mode -> mode.replace("mandatory", "true").replace("optional", "false"))
        .ifPresent(mode -> properties.put("encrypt", mode));
    options
        .flag("TrustServerCertificate")
        .ifPresent(trust -> properties.put("trustServerCertificate", trust));
    options
        .text("HostNameInCertificate")
        .ifPresent(host -> properties.put("hostNameInCertificate", host));
    options
        .flag("MultiSubnetFailover")
        .ifPresent(many -> properties.put("multiSubnetFailover", many));
    options
        .choice(List.of("ReadOnly", "ReadWrite"), "ApplicationIntent")
        .ifPresent(intent -> properties.put("applicationIntent", intent));
    return finish(Product.SQL_SERVER, "jdbc:sqlserver://", database(address));
  }

  private DatabaseLocation oracle(Matcher address) {
    String service = options.text("ServiceName", "Database").orElse(address.group("database"));
    if (service == null || !service.matches("[\\w.$-]+")) {
      throw invalid("needs Oracle's service name, as in oracle://host:1521/service.");
    }
    String protocol = options.choice(List.of("tcp", "tcps"), "Protocol").orElse("tcp");
    String url = "jdbc:oracle:thin:@%s://%s/%s".formatted(protocol, server(address, 1521), service);
    return finish(Product.OTHER, url, null);
  }

  private DatabaseLocation trino(Matcher address) {
    options.flag("SSL").ifPresent(tls -> properties.put("SSL", tls));
    options
        .choice(List.of("FULL", "CA", "NONE"), "SSLVerification")
        .ifPresent(mode -> properties.put("SSLVerification", mode));
    properties.put("source", applicationName());
    return finish(Product.TRINO, "jdbc:trino://" + server(address, 8080), database(address));
  }

  private DatabaseLocation plugin(String location) {
    Matcher url = match(PLUGIN, location, "jdbc:name://host[:port][/database]");
    String prefix = url.group("prefix");
    if (url.group("transport") == null && Set.of("h2", "hsqldb").contains(prefix)) {
      throw invalid("would name a local file. Name a server, as in jdbc:h2:tcp://host/database.");
    }
    if (NOT_PLUGINS.contains(prefix)) {
      throw invalid(
          "cannot be jdbc:%s. That form is for drivers in the plugins folder; built in are postgresql://, mysql://, mariadb://, sqlserver://, trino:// and sqlite:///."
              .formatted(prefix));
    }
    return finish(Product.OTHER, location, null);
  }

  private String applicationName() {
    return options.text("Application Name", "APP").orElse("Sluice");
  }

  private @Nullable String database(Matcher address) {
    Optional<String> option = options.text("Database", "Initial Catalog", "DatabaseName", "DB");
    if (option.isPresent() && address.group("database") != null) {
      throw ConnectionOptions.invalid("names a database, and so does LOCATION. Keep one.");
    }
    if (option.isPresent() && !option.get().matches("\\P{Cntrl}+")) {
      throw ConnectionOptions.invalid("has a Database that is not a name.");
    }
    return option.orElse(address.group("database"));
  }

  private String server(Matcher address, int defaultPort) {
    return address.group("host") + ":" + port(address).orElse(defaultPort);
  }

  private Optional<Integer> port(Matcher address) {
    Optional<Integer> option = options.number(HIGHEST_PORT, "Port");
    if (address.group("port") == null) {
      return option;
    }
    int port = Integer.parseInt(address.group("port"));
    if (port < 1 || port > HIGHEST_PORT || option.orElse(port) != port) {
      throw invalid("needs one port, from 1 to " + HIGHEST_PORT + ".");
    }
    return Optional.of(port);
  }

  private DatabaseLocation finish(Product product, String url, @Nullable String database) {
    int poolSize = options.number(LARGEST_POOL_SIZE, "Max Pool Size").orElse(DEFAULT_POOL_SIZE);
    options.finish();
    return new DatabaseLocation(product, url, database, properties, poolSize);
  }

  private static Matcher match(Pattern pattern, String location, String form) {
    Matcher matcher = pattern.matcher(location);
    if (!matcher.matches()) {
      throw invalid(
          "must have the form %s. A login belongs in a credential, and options in CONNECTION_OPTIONS."
              .formatted(form));
    }
    return matcher;
  }

  private static SluiceException invalid(String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, "The data source's LOCATION " + problem);
  }
}
