package dev.sluice.driver;

import java.sql.DriverPropertyInfo;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The properties that the driver reads. */
enum ConnectionProperty {
  USER("user", "The login's name."),
  PASSWORD("password", "The login's password."),
  ACCESS_TOKEN("accessToken", "A bearer token, in place of user and password."),
  ENCRYPT("encrypt", "true for TLS, false for none. Default: TLS, except to a loopback address."),
  TRUSTED_CERTIFICATES(
      "trustedCertificates", "A PEM file of authorities to trust, in place of the JVM's.");

  private final String key;
  private final String description;

  ConnectionProperty(String key, String description) {
    this.key = key;
    this.description = description;
  }

  /** Null if it is unset or empty: tools pass on the fields that their user left blank. */
  @Nullable String in(Properties properties) {
    // Some put a Boolean, which getProperty would pass over.
    Object value = properties.containsKey(key) ? properties.get(key) : properties.getProperty(key);
    return value == null || value.toString().isEmpty() ? null : value.toString();
  }

  void set(Properties properties, @Nullable String value) {
    properties.setProperty(key, value == null ? "" : value);
  }

  DriverPropertyInfo describe(Properties properties) {
    DriverPropertyInfo info =
        new DriverPropertyInfo(
            key, this == PASSWORD || this == ACCESS_TOKEN ? null : in(properties));
    info.description = description;
    return info;
  }
}
