package dev.sluice.sqltests;

import static dev.sluice.testing.FaultProxy.reply;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.testing.Azurite;
import dev.sluice.testing.FaultProxy;
import dev.sluice.testing.SeaweedFs;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** S3, Azure's identities and server credentials, through the driver. */
class StoresTest {
  private static final String AZURE = "https://" + Azurite.HOST;
  private static final String S3 = "s3://" + SeaweedFs.HOST;
  private static final String GUARDED = "guarded.blob.core.windows.net";
  private static final Deque<AutoCloseable> STARTED = new ArrayDeque<>();

  private static Azurite azurite;
  private static SeaweedFs s3;
  private static FaultProxy tokens;
  private static TestGateway gateway;
  private static int tables;

  private static <T extends AutoCloseable> T started(T server) {
    STARTED.push(server);
    return server;
  }

  @BeforeAll
  static void start() throws IOException, SQLException {
    azurite = started(Azurite.start());
    s3 = started(SeaweedFs.start());
    tokens = started(FaultProxy.withoutStore());
    FaultProxy guarded = started(new FaultProxy(azurite.endpoint()));
    // Azurite takes tokens only over HTTPS, so this account trades a good one for a signature.
    String signature = azurite.sas("entra");
    guarded.always(
        (request, store) ->
            request.contains("Authorization: Bearer good\r")
                ? store.apply(
                    request
                        .replace("Authorization: Bearer good\r\n", "")
                        .replaceFirst("^(\\S+ [^? ]+)\\??", "$1?" + signature + "&"))
                : reply(403, "").answer(request, store));
    gateway =
        started(
            TestGateway.start(
                settings ->
                    settings.withEndpoints(
                        Map.of(
                            Azurite.HOST,
                            azurite.endpoint(),
                            GUARDED,
                            guarded.endpoint(),
                            SeaweedFs.HOST,
                            s3.endpoint(),
                            "login.microsoftonline.com",
                            tokens.endpoint(),
                            "managed-identity",
                            tokens.endpoint()))));
    gateway.execute(
        "CREATE MASTER KEY; CREATE EXTERNAL FILE FORMAT text WITH (FORMAT_TYPE = DELIMITEDTEXT)");
  }

  @AfterAll
  static void stop() throws Exception {
    while (!STARTED.isEmpty()) {
      STARTED.pop().close();
    }
  }

  /** Defines a source and a table, and reads it. The credential's options may be empty. */
  private static List<String> read(String source, String path, String credential)
      throws SQLException {
    String name = "t" + ++tables;
    if (!credential.isEmpty()) {
      gateway.execute("CREATE DATABASE SCOPED CREDENTIAL %s WITH %s".formatted(name, credential));
    }
    gateway.execute(
        """
        CREATE EXTERNAL DATA SOURCE %1$s WITH (LOCATION = '%2$s' %3$s);
        CREATE EXTERNAL TABLE %1$s (n int)
          WITH (LOCATION = '%4$s', DATA_SOURCE = %1$s, FILE_FORMAT = text)"""
            .formatted(name, source, credential.isEmpty() ? "" : ", CREDENTIAL = " + name, path));
    return gateway.rows("SELECT n FROM " + name + " ORDER BY n");
  }

  private static List<String> open(String url) throws SQLException {
    return gateway.rows(
        "SELECT n FROM OPENROWSET(BULK '%s', FORMAT = 'CSV') WITH (n int) AS r ORDER BY n"
            .formatted(url));
  }

  private static String sas(String container) {
    return "IDENTITY = 'SHARED ACCESS SIGNATURE', SECRET = '%s'".formatted(azurite.sas(container));
  }

  @Test
  void s3IsReadWithItsOwnKeyOrTheServers() throws SQLException, IOException {
    String key =
        "IDENTITY = 'S3 Access Key', SECRET = '%s:%s'".formatted(SeaweedFs.KEY_ID, s3.secret());
    s3.upload(SeaweedFs.BUCKET, "sales/y=1/a b.csv", "1\n2\n");
    assertThat(read(S3, "/private/sales", key)).containsExactly("1", "2");
    assertThatThrownBy(() -> read(S3 + "/private", "sales", ""))
        .hasMessageContaining("CREATE CREDENTIAL [" + S3 + "/private]");
    gateway.execute("CREATE CREDENTIAL [" + S3 + "/private] WITH " + key);
    assertThat(read(S3 + "/private", "sales", "")).containsExactly("1", "2");
    assertThat(open(S3 + "/private/sales/*/a%20b.csv")).containsExactly("1", "2");
  }

  @Test
  void aServicePrincipalOrTheMachineSignsInOnce() throws SQLException {
    azurite.upload("entra", "a/a.csv", "7\n");
    tokens.always(
        (request, store) ->
            (request.contains("client_secret=right&") || request.contains("Metadata: true")
                    ? reply(200, "{\"access_token\": \"good\", \"expires_in\": 3600}")
                    : reply(401, "{\"error\": \"invalid_client\"}"))
                .answer(request, store));
    String source = "abs://entra@" + GUARDED;
    String app = "IDENTITY = 'app@https://login.microsoftonline.com/tenant/oauth2/v2.0/token', ";
    assertThat(read(source, "a", app + "SECRET = 'right'")).containsExactly("7");
    assertThat(read(source, "a", "IDENTITY = 'Managed Identity'")).containsExactly("7");
    assertThat(tokens.requests).hasSize(2);
    assertThatThrownBy(() -> read(source, "a", app + "SECRET = 'hush'"))
        .hasMessageContaining("invalid_client")
        .hasMessageNotContaining("hush");
    assertThatThrownBy(() -> read(source, "a", "IDENTITY = 'User Identity'"))
        .hasMessageContaining("'User Identity' is not supported");
  }

  @Test
  void theLongestPrefixServesEverySpelling() throws SQLException {
    List.of("a/x", "ab/x").forEach(blob -> azurite.upload("raw", blob, "1\n"));
    azurite.upload("raw2", "a/x", "2\n");
    gateway.execute(
        "CREATE CREDENTIAL [" + AZURE + "/raw/a] WITH " + sas("raw2"),
        "CREATE CREDENTIAL [" + AZURE + "/raw] WITH " + sas("raw"));
    assertThat(read("abfss://raw@acct.dfs.core.windows.net", "ab", "")).containsExactly("1");
    assertThat(read("abs://" + Azurite.HOST, "raw/ab", "")).containsExactly("1");
    assertThatThrownBy(() -> read(AZURE + "/raw", "a", "")).hasMessageContaining("signature");
    assertThatThrownBy(() -> read(AZURE + "/raw2", "a", "")).hasMessageContaining("No credential");
    assertThatThrownBy(() -> read("https://" + GUARDED + "/raw", "ab", ""))
        .hasMessageContaining("No credential");
    assertThat(read(AZURE + "/raw", "a", sas("raw"))).containsExactly("1");
    assertThat(open("abfss://raw@acct.dfs.core.windows.net/ab/*")).containsExactly("1");
    assertThat(open(AZURE + "/raw/a/x?" + azurite.sas("raw"))).containsExactly("1");
    assertThatThrownBy(() -> open(AZURE + "/raw2/a/x"))
        .hasMessageContaining("CREATE CREDENTIAL [" + AZURE + "/raw2]");

    gateway.execute("ALTER CREDENTIAL [wasbs://raw@" + Azurite.HOST + "/a/] WITH " + sas("raw"));
    assertThat(read(AZURE + "/raw", "a", "")).containsExactly("1");
    gateway.execute("DROP CREDENTIAL [" + AZURE + "/raw]");
    assertThatThrownBy(() -> read(AZURE + "/raw", "ab", "")).hasMessageContaining("No credential");
  }

  @Test
  void aServerSecretIsKeptAndShownNowhere() throws SQLException, IOException {
    azurite.upload("kept", "a", "1\n");
    gateway.execute(
        "CREATE CREDENTIAL [%s/kept] WITH IDENTITY = 'key', SECRET = '%s'"
            .formatted(AZURE, azurite.key()));
    assertThat(gateway.rows("SELECT command FROM sys.dm_pdw_exec_requests").toString())
        .contains("/kept]")
        .doesNotContain(azurite.key());
    gateway.restart();
    assertThat(read(AZURE + "/kept", "a", "")).containsExactly("1");
    assertThat(gateway.rows("SELECT * FROM master.sys.credentials").toString())
        .contains(AZURE + "/kept|key|")
        .doesNotContain(azurite.key());
    try (Stream<Path> files = Files.walk(gateway.dataFolder())) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, ISO_8859_1).contains(azurite.key())).isFalse();
      }
    }
  }

  @Test
  void aServerCredentialServesExportsAndCopy() throws SQLException {
    azurite.container("out");
    gateway.execute(
        """
        CREATE CREDENTIAL [%1$s/out] WITH IDENTITY = 'key', SECRET = '%2$s';
        CREATE EXTERNAL DATA SOURCE exports WITH (LOCATION = '%1$s/out');
        CREATE EXTERNAL TABLE exported WITH (LOCATION = 'e', DATA_SOURCE = exports, FILE_FORMAT = text)
          AS SELECT 8 AS n;
        CREATE TABLE copied (n int);
        COPY INTO copied FROM 'abfss://out@acct.dfs.core.windows.net/e/'"""
            .formatted(AZURE, azurite.key()));
    assertThat(gateway.rows("SELECT n FROM copied")).containsExactly("8");
  }

  @Test
  void mistakesInAServerCredentialAreNamed() throws SQLException {
    String key = " WITH IDENTITY = 'key', SECRET = 'hush'";
    gateway.execute("CREATE CREDENTIAL [" + AZURE + "/twice]" + key);
    Map.of(
            "CREATE CREDENTIAL plain" + key,
            "DATABASE SCOPED",
            "CREATE CREDENTIAL [file:///data]" + key,
            "Azure or S3 URL",
            "CREATE CREDENTIAL [" + AZURE + "/c?sig=hush]" + key,
            "query string",
            "CREATE CREDENTIAL [abfs://twice@acct.dfs.core.windows.net/]" + key,
            "already serves",
            "CREATE CREDENTIAL [" + S3 + "/b]" + key,
            "S3 Access Key",
            "CREATE CREDENTIAL [" + AZURE + "/c] WITH IDENTITY = 'User Identity'",
            "User Identity",
            "DROP CREDENTIAL [" + AZURE + "/none]",
            "There is no credential")
        .forEach(
            (sql, advice) ->
                assertThatThrownBy(() -> gateway.execute(sql))
                    .hasMessageContaining(advice)
                    .hasMessageNotContaining("hush"));
    assertThat(gateway.rows("SELECT command FROM sys.dm_pdw_exec_requests").toString())
        .doesNotContain("hush");
  }
}
