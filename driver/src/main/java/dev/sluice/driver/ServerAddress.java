package dev.sluice.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.sql.SQLException;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a JDBC URL names, and how it is reached. Errors never repeat the URL, which may hold a
 * misplaced password.
 */
final class ServerAddress {
  static final String PREFIX = "jdbc:sluice:";

  private static final int DEFAULT_PORT = 8765;
  private static final int LAST_PORT = 65_535;

  // Not java.net.URI, which refuses the underscores that container names have.
  private static final Pattern FORM =
      Pattern.compile(PREFIX + "//([\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(\\d{1,5}))?(?:/([^/?;]*))?");

  final String host;
  final int port;
  final @Nullable String database;
  final Encryption encryption;

  private ServerAddress(String host, int port, @Nullable String database, Encryption encryption) {
    this.encryption = encryption;
    this.host = host;
    this.port = port;
    this.database = database;
  }

  static ServerAddress parse(String url, Properties properties) throws SQLException {
    Matcher parts = FORM.matcher(url);
    if (!parts.matches()) {
      throw malformed();
    }
    int port = parts.group(2) == null ? DEFAULT_PORT : Integer.parseInt(parts.group(2));
    if (port < 1 || port > LAST_PORT) {
      throw malformed();
    }
    String path = parts.group(3);
    try {
      String database =
          path == null || path.isEmpty()
              ? null
              : URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
      String host = parts.group(1);
      return new ServerAddress(
          host,
          port,
          database,
          Encryption.of(
              host,
              ConnectionProperty.ENCRYPT.in(properties),
              ConnectionProperty.TRUSTED_CERTIFICATES.in(properties)));
    } catch (IllegalArgumentException e) {
      throw malformed();
    }
  }

  private static SQLException malformed() {
    return Errors.of(
        "The URL must be jdbc:sluice://host[:port][/database]. It takes no options: pass user, password and the others as properties.",
        "08001");
  }

  @Override
  public String toString() {
    return host + ":" + port;
  }
}
