package dev.sluice.sqltests.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which hosts and paths users can reach. */
class ReachTest extends TwoUsers {
  @Test
  void aCredentialGoesOnlyWhereItsHolderSendsIt() throws SQLException {
    admin(
        """
        CREATE MASTER KEY;
        CREATE DATABASE SCOPED CREDENTIAL k WITH IDENTITY = 'S3 Access Key', SECRET = 'a:b';
        CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = 's3://store.invalid/own', CREDENTIAL = k);
        CREATE EXTERNAL DATA SOURCE anyone WITH (LOCATION = 's3://other.invalid/own');
        CREATE CREDENTIAL [s3://store.invalid/shared/in] WITH IDENTITY = 'S3 Access Key', SECRET = 'c:d';
        GRANT ALTER, INSERT, ADMINISTER DATABASE BULK OPERATIONS TO ana; ALTER ROLE db_owner ADD MEMBER bob
        """);
    String underSource = "SELECT * FROM OPENROWSET(BULK 'a.csv', DATA_SOURCE = 's') r";
    String byUrl = "SELECT * FROM OPENROWSET(BULK 's3://store.invalid/shared/in/a.csv') r";
    refused(
        ana,
        underSource,
        byUrl,
        "EXEC sp_list_files s",
        "EXEC sp_draft_external_table s, 'a.csv', e",
        "CREATE EXTERNAL TABLE e (a int) WITH (LOCATION = 'a', DATA_SOURCE = s, FILE_FORMAT = csv)");
    refused(
        bob,
        byUrl,
        "CREATE EXTERNAL DATA SOURCE n WITH (LOCATION = 's3://store.invalid/shared')",
        "COPY INTO staff FROM 's3://other.invalid/own/a.csv' WITH (CREDENTIAL = (IDENTITY = 'Managed Identity'))");

    admin(
        "GRANT REFERENCES ON DATABASE SCOPED CREDENTIAL::k TO ana; GRANT REFERENCES ON CREDENTIAL::[s3://store.invalid/shared/in] TO team");
    refused(
        ana,
        "ALTER EXTERNAL DATA SOURCE s SET LOCATION = 's3://other.invalid/own'",
        "ALTER EXTERNAL DATA SOURCE anyone SET CREDENTIAL = k",
        "SELECT * FROM OPENROWSET(BULK 's3://other.invalid/new/a.csv') r",
        "SELECT * FROM OPENROWSET(BULK '%s/a.csv') r".formatted(lake),
        "COPY INTO staff FROM 's3://store.invalid/shared/in/a.csv' WITH (ERRORFILE = 'out')",
        "COPY INTO staff FROM 's3://other.invalid/own/a.csv' WITH (ERRORFILE = 's3://other.invalid/new')");
    assertThat(ASKED).isEmpty();

    for (String allowed : List.of(underSource, byUrl)) {
      assertThat(failure(ana, allowed)).contains("Redirects are not followed");
    }
    assertThat(ASKED).isNotEmpty().doesNotContain("/elsewhere");
  }

  @Test
  void noPathLeavesItsSourceOrEntersTheDataFolder() throws IOException, SQLException {
    Path outside = Files.createDirectory(gateway.lake().resolve("next-door"));
    Files.writeString(outside.resolve("a.csv"), "1\n");
    Files.writeString(lake.resolve("bad.csv"), "1\nx\n");
    Files.createSymbolicLink(lake.resolve("out"), outside);
    Files.createSymbolicLink(lake.resolve("a.csv"), outside.resolve("a.csv"));
    Files.createSymbolicLink(lake.resolve("in.csv"), lake.resolve("bad.csv"));
    Files.createSymbolicLink(lake.resolve("data"), gateway.dataFolder());
    String read =
        "SELECT * FROM OPENROWSET(BULK '%s', DATA_SOURCE = 'lake', FORMAT = 'CSV') WITH (a varchar(9)) r";
    assertThat(Sql.rows(admin, read.formatted("in.csv"))).hasSize(2);
    String table = "CREATE EXTERNAL TABLE %s WITH (DATA_SOURCE = lake, FILE_FORMAT = csv, %s)";
    admin(
        table.formatted(
            "rejecting (a int)",
            "LOCATION = 'bad.csv', REJECT_VALUE = 9, REJECTED_ROW_LOCATION = 'out'"));
    for (String sql :
        List.of(
            read.formatted("a.csv"),
            read.formatted("out/*.csv"),
            "SELECT * FROM rejecting",
            table.formatted("export", "LOCATION = 'out/x'") + " AS SELECT 1 AS a")) {
      assertThat(failure(admin, sql)).contains("outside its data source's folder");
    }
    assertThat(outside.toFile().list()).containsExactly("a.csv");
    assertThat(failure(admin, read.formatted("../next-door/a.csv"))).contains("'..'");

    Path data = gateway.dataFolder();
    admin(
        "CREATE EXTERNAL DATA SOURCE db WITH (LOCATION = 'sqlite://%s/data/sluice.db')"
            .formatted(lake));
    for (String sql :
        List.of(
            read.formatted("data/service-key"),
            "SELECT * FROM OPENROWSET(BULK '%s/service-key', FORMAT = 'CSV') r".formatted(data),
            "COPY INTO staff FROM '%s/../data/service-key'".formatted(gateway.lake()),
            "CREATE EXTERNAL SCHEMA db WITH (DATA_SOURCE = db, LOCATION = 'main')")) {
      assertThat(failure(admin, sql)).contains("the server's own data");
    }
    for (String source :
        List.of(
            "LOCATION = 'postgresql://store.invalid', CONNECTION_OPTIONS = 'sslrootcert=/a'",
            "LOCATION = 'mysql://store.invalid', CONNECTION_OPTIONS = 'allowLocalInfile=true'",
            "LOCATION = 'sqlserver://store.invalid', CONNECTION_OPTIONS = 'Server=other.invalid'",
            "LOCATION = 'sqlite:///a.db?enable_load_extension=true'")) {
      assertThat(failure(admin, "CREATE EXTERNAL DATA SOURCE n WITH (" + source + ")"))
          .doesNotContain("master key")
          .containsAnyOf("CONNECTION_OPTIONS", "LOCATION");
    }
  }
}
