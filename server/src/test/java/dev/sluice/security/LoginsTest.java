package dev.sluice.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginsTest {
  @TempDir Path folder;
  private Connection connection;

  @BeforeEach
  void connect() throws SQLException {
    connection = DriverManager.getConnection("jdbc:duckdb:");
  }

  @AfterEach
  void disconnect() throws SQLException {
    connection.close();
  }

  private static void assertRefused(Logins logins, String user, String password) {
    assertThatThrownBy(() -> logins.authenticate(user, password))
        .isInstanceOfSatisfying(
            SluiceException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.LOGIN_FAILED))
        .hasMessage("Login failed. Check the user name and the password.");
  }

  @Test
  void theFirstPasswordStaysInForce() throws IOException {
    Files.writeString(folder.resolve("admin-password"), "from an interrupted start");
    Logins.open(folder, connection, "first", 10);
    Logins logins = Logins.open(folder, connection, "second", 20);

    assertThat(logins.authenticate("ADMIN", "first")).isEqualTo("admin");
    assertRefused(logins, "admin", "second");
    assertRefused(logins, "admin", "");
    assertRefused(logins, "nobody", "first");
    assertThat(logins.authenticate("admin", "first")).isEqualTo("admin");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aGeneratedPasswordIsInAFileThatOnlyItsOwnerReads() throws IOException {
    Files.writeString(folder.resolve("admin-password.new"), "from an interrupted start");
    Logins logins = Logins.open(folder, connection, null, 10);

    Path file = folder.resolve("admin-password");
    assertThat(logins.authenticate("admin", Files.readString(file).strip())).isEqualTo("admin");
    if (file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
    }
  }

  @Test
  void anEmptyPasswordIsRefused() {
    assertThatThrownBy(() -> Logins.open(folder, connection, "", 10))
        .hasMessageContaining("password is empty");
  }
}
