package dev.sluice.sqltests;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Throwables;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.system.SystemView;
import dev.sluice.system.SystemViews;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.GatewayProcess;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Gives a real process every kind of secret, rightly and wrongly, and then looks for them. */
class SecretsTest {
  /** Every secret holds this, so one search finds any. */
  private static final String MARK = "hush7f3a";

  /** Statements whose place is closed or unreachable fail, which is part of the test. */
  private static final String STATEMENTS =
      """
      CREATE MASTER KEY ENCRYPTION BY PASSWORD = 'Key-@'
      OPEN MASTER KEY DECRYPTION BY PASSWORD = 'Wrong-@'
      CREATE DATABASE SCOPED CREDENTIAL sas WITH IDENTITY = 'SHARED ACCESS SIGNATURE', SECRET = 'sv=1&sig=@'
      CREATE DATABASE SCOPED CREDENTIAL account WITH IDENTITY = 'account', SECRET = 'not base64 @'
      CREATE DATABASE SCOPED CREDENTIAL db WITH IDENTITY = 'someone', SECRET = 'Db-@'
      CREATE CREDENTIAL [https://acct.blob.core.windows.net/raw] WITH IDENTITY = 'SHARED ACCESS SIGNATURE', SECRET = 'sig=@'
      CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = 'abs://raw#acct.blob.core.windows.net', CREDENTIAL = sas)
      CREATE EXTERNAL DATA SOURCE keyed WITH (LOCATION = 'abs://raw#acct.blob.core.windows.net', CREDENTIAL = account)
      CREATE EXTERNAL DATA SOURCE signed WITH (LOCATION = 'https://acct.blob.core.windows.net/raw?sig=@')
      CREATE EXTERNAL DATA SOURCE inline WITH (LOCATION = 'postgresql://someone:@#127.0.0.1:PORT')
      CREATE EXTERNAL DATA SOURCE pg WITH (LOCATION = 'postgresql://127.0.0.1:PORT', CREDENTIAL = db)
      CREATE EXTERNAL DATA SOURCE odbc WITH (LOCATION = 'odbc://127.0.0.1:PORT', CONNECTION_OPTIONS = 'Driver={PostgreSQL};PWD=@')
      CREATE EXTERNAL TABLE remote WITH (LOCATION = 'd.public.t', DATA_SOURCE = pg)
      SELECT * FROM OPENROWSET(BULK 'a.csv', DATA_SOURCE = 'lake') AS r
      SELECT * FROM OPENROWSET(BULK 'a.csv', DATA_SOURCE = 'keyed') AS r
      SELECT * FROM OPENROWSET(BULK 'https://acct.blob.core.windows.net/raw/a.csv') AS r
      EXPLAIN SELECT * FROM OPENROWSET(BULK 'https://acct.blob.core.windows.net/x/a?sig=@', FORMAT = 'PARQUET') WITH (n int) AS r
      CREATE VIEW v AS SELECT * FROM OPENROWSET(BULK 'https://acct.blob.core.windows.net/x/a?sig=@', FORMAT = 'CSV') WITH (n int) AS r
      CREATE FUNCTION f() RETURNS TABLE AS RETURN SELECT * FROM OPENROWSET(BULK 'https://acct.blob.core.windows.net/x/a?sig=@', FORMAT = 'CSV') WITH (n int) AS r
      CREATE TABLE t (n int)
      COPY INTO t FROM 'https://acct.blob.core.windows.net/x/a' WITH (CREDENTIAL = (IDENTITY = 'SHARED ACCESS SIGNATURE', SECRET = 'sig=@'))
      CREATE USER ana WITH PASSWORD = 'First-@'
      ALTER USER ana WITH PASSWORD = 'Second-@' OLD_PASSWORD = 'Wrong-@'
      CREATE PROC rekey AS ALTER DATABASE SCOPED CREDENTIAL db WITH IDENTITY = 'someone', SECRET = 'Proc-@'
      CREATE PROC dynamic AS EXEC ('ALTER DATABASE SCOPED CREDENTIAL db WITH IDENTITY = ''x'', SECRET = ''' + 'Dynamic-@' + '''')
      EXEC rekey
      EXEC dynamic
      DECLARE ^s varchar(99) = 'Variable-@'; EXEC ('ALTER DATABASE SCOPED CREDENTIAL db WITH IDENTITY = ''x'', SECRET = ''' + ^s + '''')
      CREATE LOGIN broken WITH PASSWORD 'Typo-@'
      CREATE DATABASE SCOPED CREDENTIAL cut WITH IDENTITY = 'x', SECRET = 'Unclosed-@
      ALTER SERVICE MASTER KEY REGENERATE
      BACKUP TO DISK = 'b' WITH PASSWORD = 'Backup-@'
      """
          .replace("@", MARK)
          .replace('#', '@')
          .replace('^', '@');

  @TempDir Path data;

  @Test
  void noneIsInTheFolderTheLogAnErrorOrASystemView() throws Exception {
    // A store that refuses everyone.
    HttpServer refuser =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    refuser.createContext(
        "/",
        exchange -> {
          exchange.sendResponseHeaders(403, -1);
          exchange.close();
        });
    refuser.start();
    String endpoint =
        Azurite.HOST + "=http://127.0.0.1:" + refuser.getAddress().getPort() + "/acct";
    try (Postgres postgres = Postgres.start();
        GatewayProcess server =
            GatewayProcess.start(data, List.of("-XX:TieredStopAtLevel=1"), "--endpoint", endpoint);
        Connection session = server.connect()) {
      List<String> shown = new ArrayList<>();
      for (String statement : STATEMENTS.replace("PORT", "" + postgres.port()).lines().toList()) {
        try (Statement running = session.createStatement()) {
          if (running.execute(statement)) {
            shown.addAll(Sql.rows(running.getResultSet()));
          }
          shown.add(String.valueOf(running.getWarnings()));
        } catch (SQLException e) {
          shown.add(Throwables.getStackTraceAsString(e));
        }
      }
      for (SystemView view : SystemViews.all()) {
        shown.addAll(Sql.rows(session, "SELECT * FROM " + view.schema() + "." + view.name()));
      }
      assertThat(
              Sql.rows(
                  session,
                  "SELECT name FROM sys.procedures UNION ALL SELECT name FROM sys.database_scoped_credentials"))
          .contains("rekey", "dynamic", "sas", "db");
      assertThat(shown)
          .anyMatch(text -> text.contains("CREATE USER ana"))
          .noneMatch(text -> text.contains(MARK));
      assertNotInFolder();
      server.stop();
      assertNotInFolder();
      assertThat(server.log()).doesNotContain(MARK, GatewayProcess.PASSWORD);
    } finally {
      refuser.stop(0);
    }
  }

  private void assertNotInFolder() throws IOException {
    try (Stream<Path> walk = Files.walk(data);
        FileSystem backup = FileSystems.newFileSystem(data.resolve("backups/b"))) {
      for (Path file :
          Stream.concat(walk.filter(Files::isRegularFile), Stream.of(backup.getPath("sluice.db")))
              .toList()) {
        String bytes = Files.readString(file, StandardCharsets.ISO_8859_1);
        assertThat(Stream.of(MARK, GatewayProcess.PASSWORD))
            .as("in %s", file)
            .noneMatch(bytes::contains);
      }
    }
    // The engine may compress text, so the catalog is also read as it is meant to be.
    Path copy = Files.createTempDirectory(data, "copy").resolve("sluice.db");
    try (FileSystem backup = FileSystems.newFileSystem(data.resolve("backups/b"));
        Connection engine =
            DriverManager.getConnection(
                "jdbc:duckdb:" + Files.copy(backup.getPath("sluice.db"), copy))) {
      assertThat(Sql.rows(engine, "SELECT definition FROM meta.objects"))
          .anyMatch(text -> text.contains("rekey"))
          .noneMatch(text -> text.contains(MARK));
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
