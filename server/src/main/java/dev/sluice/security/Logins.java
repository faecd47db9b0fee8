package dev.sluice.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Checks names and passwords against the hashes in {@code meta.logins}. Thread-safe. */
public final class Logins {
  public static final String ADMIN = "admin";

  /** The file in the data folder that a generated password is written to. */
  public static final String PASSWORD_FILE = "admin-password";

  private static final int GENERATED_BYTES = 18;

  private final Map<String, Login> logins;
  private final int iterations;

  // A password that has passed the slow hash is remembered by a quick one, whose key is never
  // stored.
  private final HashFunction quickHash = Hashing.hmacSha256(Crypto.randomBytes(Crypto.KEY_BYTES));
  private final Map<String, byte[]> verified = new ConcurrentHashMap<>();

  private record Login(String name, String salt, int iterations, String hash) {
    static Login of(String name, String password, String salt, int iterations) {
      byte[] hash = Crypto.derive(password, salt, iterations);
      return new Login(name, salt, iterations, Base64.getEncoder().encodeToString(hash));
    }

    boolean accepts(String password) {
      return MessageDigest.isEqual(
          hash.getBytes(UTF_8), of(name, password, salt, iterations).hash.getBytes(UTF_8));
    }
  }

  private Logins(Map<String, Login> logins, int iterations) {
    this.logins = logins;
    this.iterations = iterations;
  }

  /**
   * Reads the logins, creating {@code admin} at the first start. Call it outside any transaction,
   * once the catalog is open.
   *
   * @param initialAdminPassword used at the first start only; null to generate one
   */
  public static Logins open(
      Path dataFolder,
      Connection connection,
      @Nullable String initialAdminPassword,
      int iterations) {
    try {
      Map<String, Login> stored = load(connection);
      if (!stored.isEmpty()) {
        return new Logins(stored, iterations);
      }
      // The file comes first: a crash in between must not leave a password that nobody knows.
      String password = firstPassword(dataFolder.resolve(PASSWORD_FILE), initialAdminPassword);
      Login admin = Login.of(ADMIN, password, Crypto.newSalt(), iterations);
      insert(connection, admin);
      Logins logins = new Logins(Map.of(ADMIN, admin), iterations);
      logins.verified.put(ADMIN, logins.fingerprint(password));
      return logins;
    } catch (IOException | SQLException e) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          "The logins in %s could not be set up. Check its disk and permissions."
              .formatted(dataFolder),
          e);
    }
  }

  /** Gives the user's name as it was created, or fails without saying which part was wrong. */
  public String authenticate(String user, String password) {
    Login login = logins.get(user.toLowerCase(Locale.ROOT));
    if (login == null) {
      // Takes as long as a wrong password does, so that the time does not tell which names exist.
      Crypto.derive(password, Crypto.newSalt(), iterations);
      throw refusal();
    }
    byte[] fingerprint = fingerprint(password);
    if (!MessageDigest.isEqual(fingerprint, verified.get(login.name()))) {
      if (!login.accepts(password)) {
        throw refusal();
      }
      verified.put(login.name(), fingerprint);
    }
    return login.name();
  }

  private byte[] fingerprint(String password) {
    return quickHash.hashUnencodedChars(password).asBytes();
  }

  private static SluiceException refusal() {
    return new SluiceException(
        ErrorCode.LOGIN_FAILED, "Login failed. Check the user name and the password.");
  }

  private static String firstPassword(Path file, @Nullable String given) throws IOException {
    if (given == null) {
      String generated = HexFormat.of().formatHex(Crypto.randomBytes(GENERATED_BYTES));
      OwnerOnlyFile.write(file, generated + "\n");
      return generated;
    }
    if (given.isEmpty()) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "The admin password is empty. Give one, or leave it unset to have one generated.");
    }
    // An interrupted first start may have left a password that was never in force.
    Files.deleteIfExists(file);
    return given;
  }

  private static Map<String, Login> load(Connection connection) throws SQLException {
    Map<String, Login> logins = new HashMap<>();
    try (Statement statement = connection.createStatement()) {
      statement.execute("CREATE SCHEMA IF NOT EXISTS meta");
      statement.execute(
          "CREATE TABLE IF NOT EXISTS meta.logins (name VARCHAR PRIMARY KEY,"
              + " salt VARCHAR NOT NULL, iterations INTEGER NOT NULL, hash VARCHAR NOT NULL)");
      try (ResultSet rows =
          statement.executeQuery("SELECT name, salt, iterations, hash FROM meta.logins")) {
        while (rows.next()) {
          Login login =
              new Login(rows.getString(1), rows.getString(2), rows.getInt(3), rows.getString(4));
          logins.put(login.name().toLowerCase(Locale.ROOT), login);
        }
      }
    }
    return Map.copyOf(logins);
  }

  private static void insert(Connection connection, Login login) throws SQLException {
    try (PreparedStatement insert =
        connection.prepareStatement("INSERT INTO meta.logins VALUES (?, ?, ?, ?)")) {
      insert.setString(1, login.name());
      insert.setString(2, login.salt());
      insert.setInt(3, login.iterations());
      insert.setString(4, login.hash());
      insert.executeUpdate();
    }
  }
}
