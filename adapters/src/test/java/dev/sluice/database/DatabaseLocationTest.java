package dev.sluice.database;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class DatabaseLocationTest {
  @Test
  void knowsDatabasesByTheirPrefix() {
    assertThat(List.of("SQLITE:///a", "odbc://h", "jdbc:x://h", "mariadb://h"))
        .allMatch(DatabaseLocation::isDatabase);
    assertThat(List.of("file:///a", "abs://c@h", "postgresql"))
        .noneMatch(DatabaseLocation::isDatabase);
  }

  @Test
  void anOdbcSourceIsItsDriversProduct() {
    assertThat(
            DatabaseLocation.parse(
                "odbc://db:5433",
                "Driver={PostgreSQL Unicode(x64)}; Database = {a;b} ;SSLmode=Require;"))
        .isEqualTo(
            new DatabaseLocation(
                Product.POSTGRESQL,
                "jdbc:postgresql://db:5433/",
                "a;b",
                Map.of("sslmode", "require", "ApplicationName", "Sluice"),
                10));
    assertThat(
            DatabaseLocation.parse(
                "odbc://db",
                "DRIVER={MySQL ODBC 8.0 Driver};SSLMODE=VERIFY_IDENTITY;PORT=1;MaxPoolSize=4"))
        .isEqualTo(
            new DatabaseLocation(
                Product.MYSQL, "jdbc:mariadb://db:1/", null, Map.of("sslMode", "verify-full"), 4));
  }

  @Test
  void sqlServerTakesAnInstanceEitherWay() {
    DatabaseLocation named =
        DatabaseLocation.parse(
            "sqlserver://db\\sales:1500", "Encrypt=yes;ApplicationIntent=readonly");
    assertThat(named)
        .isEqualTo(
            DatabaseLocation.parse(
                "sqlserver://db:1500",
                "Server=%s\\sales;Encrypt=Mandatory;ApplicationIntent=ReadOnly"));
    assertThat(named.properties())
        .containsEntry("serverName", "db")
        .containsEntry("instanceName", "sales")
        .containsEntry("portNumber", "1500")
        .containsEntry("encrypt", "true");
  }

  @Test
  void oracleNeedsAService() {
    assertThat(DatabaseLocation.parse("oracle://db", "ServiceName=XE").url())
        .isEqualTo("jdbc:oracle:thin:@tcp://db:1521/XE");
    refused("oracle://db", "", "service");
    refused("oracle://db", "ServiceName=XE?hush=1", "service");
  }

  @Test
  void refusesWhatIsNotAllowedWithoutShowingIt() {
    refused("postgresql://u:hush@db", "", "credential");
    refused("postgresql://db/x?password=hush", "", "credential");
    refused("postgresql://db:99999", "", "port");
    refused("postgresql://db", "PWD=hush", "CREDENTIAL");
    refused("postgresql://db", "socketFactory=hush", "socketFactory");
    refused("postgresql://db", "sslmode=hush", "verify-full");
    refused("postgresql://db", "hush", "name=value");
    refused("postgresql://db", "Max Pool Size=0", "Max Pool Size");
    refused("postgresql://db/a", "Database=b", "Keep one");
    refused("mysql://db", "allowLocalInfile=true", "allowLocalInfile");
    refused("sqlserver://db", "Server=hush", "instance");
    refused("odbc://db", "Driver={Teradata}", "plugins");
    refused("sqlite://relative.db", "", "sqlite:///");
    refused("sqlite:///a.db?hush", "", "sqlite:///");
    refused("jdbc:calcite://db", "", "calcite");
    refused("jdbc:duckdb://db", "", "duckdb");
    refused("jdbc:h2://tmp/a", "", "local file");
    refused("jdbc:h2:file://tmp/a", "", "form");
    refused("jdbc:h2:tcp://db/a;INIT=hush", "", "form");
  }

  @Test
  void aTablesLocationDependsOnTheProduct() {
    assertThat(path("postgresql://h", "a.t")).isEqualTo(new TablePath("a", null, "t"));
    assertThat(path("postgresql://h/d", "a.t")).isEqualTo(new TablePath("d", "a", "t"));
    assertThat(path("sqlserver://h/d", "a..[t.]]]")).isEqualTo(new TablePath("a", null, "t.]"));
    assertThat(path("mysql://h/d", "`a``b`.t")).isEqualTo(new TablePath(null, "a`b", "t"));
    assertThat(path("oracle://h/XE", "[XE].HR.\"t\"")).isEqualTo(new TablePath(null, "HR", "t"));
    assertFails(ErrorCode.INVALID_OPTION, () -> path("mysql://h", "t"), "no database");
    assertFails(ErrorCode.INVALID_OPTION, () -> path("mysql://h", "a.b.t"), "too many");
    assertFails(ErrorCode.INVALID_OPTION, () -> path("mysql://h", "a.[t"), "cannot be read");
    assertFails(ErrorCode.INVALID_OPTION, () -> path("mysql://h", "a."), "no table");
  }

  private static TablePath path(String source, String location) {
    return TablePath.ofTable(
        new DatabaseSource(1, "s", DatabaseLocation.parse(source, null), null, null), location);
  }

  private static void refused(String location, String options, String part) {
    assertFails(ErrorCode.INVALID_OPTION, () -> DatabaseLocation.parse(location, options), part)
        .hasMessageNotContaining("hush");
  }
}
