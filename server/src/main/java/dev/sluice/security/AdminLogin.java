package dev.sluice.security;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Login;
import dev.sluice.catalog.Principals;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.transaction.Transactions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Sets up the login {@code admin} as a gateway starts. */
public final class AdminLogin {
  /** The file in the data folder that a generated password is written to. */
  public static final String PASSWORD_FILE = "admin-password";

  private static final int GENERATED_BYTES = 18;

  private final Path file;
  private final Transactions transactions;
  private final Passwords passwords;

  public AdminLogin(Path dataFolder, Transactions transactions, Passwords passwords) {
    this.file = dataFolder.resolve(PASSWORD_FILE);
    this.transactions = transactions;
    this.passwords = passwords;
  }

  /**
   * Creates the login at the first start.
   *
   * @param password null to generate one; unused if the login has one that is not to be reset
   */
  public void setUp(@Nullable String password, boolean reset) {
    if (reset || find(transactions.catalog()).isEmpty()) {
      transactions.alone(
          transaction -> {
            Login.Proof proof =
                transaction
                    .write(this::takeFromFormat1)
                    .filter(earlier -> !reset)
                    .orElseGet(() -> passwords.hash(chosen(password)));
            return transaction.define(edit -> store(edit, proof));
          });
    }
    Login.Proof atStart = find(transactions.catalog()).orElseThrow().proof();
    transactions.afterCommit(
        edit -> {
          if (edit.altered().stream()
              .anyMatch(
                  each ->
                      each instanceof Login login
                          && login.isAdmin()
                          && !login.proof().equals(atStart))) {
            deleteOutdatedFile();
          }
        });
  }

  private static Optional<Login> find(Catalog catalog) {
    return new Principals(catalog).login(Login.ADMIN);
  }

  private static Login store(CatalogEdit edit, Login.Proof proof) {
    Optional<Login> old = find(edit.current());
    Login admin =
        new Login(
            old.map(edit::modifiedHeader)
                .orElseGet(
                    () -> edit.newHeader(new Principals(edit.current()).masterId(), Login.ADMIN)),
            proof,
            null,
            old.map(Login::defaultDatabase).orElse(null),
            false);
    edit.put(admin);
    return admin;
  }

  /** Format 1 kept its one login in a table of its own. */
  private Optional<Login.PasswordHash> takeFromFormat1(EngineConnection connection) {
    try (Statement statement = connection.jdbc().createStatement()) {
      statement.execute(
          "CREATE TABLE IF NOT EXISTS meta.logins (salt VARCHAR, iterations INTEGER, hash VARCHAR)");
      Optional<Login.PasswordHash> hash;
      try (ResultSet row =
          statement.executeQuery("SELECT salt, iterations, hash FROM meta.logins")) {
        hash =
            row.next()
                ? Optional.of(
                    new Login.PasswordHash(row.getString(1), row.getInt(2), row.getString(3)))
                : Optional.empty();
      }
      statement.execute("DROP TABLE meta.logins");
      return hash;
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  /** The file is written before the commit: a crash must not leave a password that nobody knows. */
  private String chosen(@Nullable String given) {
    if (given != null && given.isEmpty()) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "The admin password is empty. Give one, or leave it unset to have one generated.");
    }
    try {
      if (given != null) {
        Files.deleteIfExists(file);
        return given;
      }
      String generated = HexFormat.of().formatHex(Crypto.randomBytes(GENERATED_BYTES));
      OwnerOnlyFile.write(file, generated + "\n");
      return generated;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void deleteOutdatedFile() {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LoggerFactory.getLogger(AdminLogin.class)
          .warn("{} is out of date, and could not be deleted", file, e);
    }
  }

  private SluiceException failure(Exception cause) {
    return new SluiceException(
        ErrorCode.DATA_FOLDER,
        "The admin login in %s could not be set up. Check its disk and permissions."
            .formatted(file.getParent()),
        cause);
  }
}
