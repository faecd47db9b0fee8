package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Backups, and the rotation of the service key that opens their secrets. */
class BackupTest {
  private static final String SECRET = "sig=never-in-clear-41c7";
  private static final String PASSWORD = "Backup-password-77e0";
  private static final String SECRETS =
      """
      CREATE MASTER KEY;
      CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'SHARED ACCESS SIGNATURE', SECRET = '%1$s';
      CREATE CREDENTIAL [https://acct.blob.core.windows.net/raw] WITH IDENTITY = 'SHARED ACCESS SIGNATURE', SECRET = '%1$s'
      GO
      CREATE PROC rekey AS ALTER DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'SHARED ACCESS SIGNATURE', SECRET = '%1$s'
      """
          .formatted(SECRET);

  /** Fails unless the service key opens the procedure and the master key. */
  private static final String USE_SECRETS =
      "EXEC rekey; ALTER MASTER KEY REGENERATE WITH ENCRYPTION BY PASSWORD = 'Next-9'";

  @TempDir Path folder;
  private TestGateway gateway;

  @BeforeEach
  void startGateway() throws IOException {
    gateway = TestGateway.start();
  }

  @AfterEach
  void stopGateway() throws IOException {
    gateway.close();
  }

  @Test
  void aBackupBesideWritersRestoresWhole() throws Exception {
    gateway.execute(
        SECRETS,
        "CREATE TABLE debit (id int IDENTITY, n int); CREATE TABLE credit (n int)",
        "CREATE MATERIALIZED VIEW total AS SELECT COUNT(*) AS n FROM credit");
    String transfer = "BEGIN TRAN; INSERT debit VALUES (1); INSERT credit VALUES (1); COMMIT";
    gateway.execute(transfer);
    AtomicBoolean backedUp = new AtomicBoolean();
    FutureTask<Void> writer =
        new FutureTask<>(
            () -> {
              try (Connection session = gateway.connect()) {
                while (!backedUp.get()) {
                  Sql.execute(session, transfer);
                }
              }
              return null;
            });
    new Thread(writer).start();
    try (Connection open = gateway.connect()) {
      Sql.execute(open, "BEGIN TRAN; INSERT debit VALUES (1000)");
      gateway.execute(
          "BACKUP DATABASE sluice TO DISK = 'b.bak' WITH PASSWORD = '" + PASSWORD + "'");
    } finally {
      backedUp.set(true);
    }
    writer.get();

    Path backup = gateway.dataFolder().resolve("backups/b.bak");
    assertThatThrownBy(() -> Gateway.restore(folder, backup, () -> "wrong"))
        .hasMessageContaining("another password");
    byte[] whole = Files.readAllBytes(backup);
    Path cut = Files.write(gateway.lake().resolve("cut"), Arrays.copyOf(whole, whole.length / 2));
    assertThatThrownBy(() -> Gateway.restore(folder, cut, () -> PASSWORD))
        .hasMessageContaining("Cannot restore");
    Gateway.restore(folder, backup, () -> PASSWORD);
    assertThatThrownBy(() -> Gateway.restore(folder, backup, () -> PASSWORD))
        .hasMessageContaining("already holds data");

    try (Gateway restored =
            Gateway.start(
                GatewaySettings.of(folder)
                    .withAddress(GatewaySettings.DEFAULT_HOST, 0)
                    .withQuickHashing());
        Connection session =
            DriverManager.getConnection(restored.jdbcUrl(), "admin", TestGateway.PASSWORD)) {
      Sql.execute(session, USE_SECRETS, transfer);
      assertThat(
              Sql.rows(
                  session,
                  "SELECT SUM(n) - (SELECT n FROM total), COUNT(*) - COUNT(DISTINCT id), SIGN(COUNT(*) - 1) FROM debit"))
          .containsExactly("0|0|1");
    }
  }

  @Test
  void aBackupNeverReplacesAFileOrLeavesItsFolderOrHoldsAKeyInClear() throws SQLException {
    gateway.execute("BACKUP TO DISK = 'first'");
    assertThatThrownBy(() -> gateway.execute("BACKUP TO DISK = 'first'"))
        .hasMessageContaining("never replaces");
    for (String name : List.of("../second", folder.resolve("second").toString(), "")) {
      assertThatThrownBy(() -> gateway.execute("BACKUP TO DISK = " + Sql.literal(name)))
          .hasMessageContaining("--backup-dir");
    }
    gateway.execute(SECRETS);
    assertThatThrownBy(() -> gateway.execute("BACKUP TO DISK = 'second'"))
        .hasMessageContaining("WITH PASSWORD");
    assertThat(gateway.dataFolder().resolve("backups").toFile().list()).containsExactly("first");
  }

  @Test
  void afterARotationOnlyTheNewKeyOpensSecrets() throws IOException, SQLException {
    Path keys = gateway.dataFolder().resolve("service-key");
    String old = Files.readString(keys);
    try (Connection late = gateway.connect()) {
      Sql.execute(late, "BEGIN TRAN", SECRETS);
      gateway.execute("ALTER SERVICE MASTER KEY REGENERATE");
      Sql.execute(late, "COMMIT");
    }
    gateway.execute("BEGIN TRAN; ALTER SERVICE MASTER KEY REGENERATE; ROLLBACK", "EXEC rekey");
    gateway.restart();
    assertThat(Files.readString(keys)).hasLineCount(1).isNotEqualTo(old);
    gateway.execute(USE_SECRETS, "ALTER SERVICE MASTER KEY FORCE REGENERATE", USE_SECRETS);

    Files.writeString(keys, Files.readAllLines(keys).get(1));
    gateway.restart();
    assertThatThrownBy(() -> gateway.execute("EXEC rekey"))
        .hasMessageContaining("another service key");
  }
}
