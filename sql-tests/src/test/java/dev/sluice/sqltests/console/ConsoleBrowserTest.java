package dev.sluice.sqltests.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openqa.selenium.Keys;

/** The console in Chromium. It leaves a picture of each screen in target/screenshots. */
@Tag("system")
class ConsoleBrowserTest {
  private static final String PASSWORD = "Console-ana-31d8";
  private static final String ENDLESS =
      "SELECT SUM(a.value % 7 * b.value) FROM GENERATE_SERIES(1, 900000) a, GENERATE_SERIES(1, 900000) b";
  private static final String REVENUE =
      """
      -- Parquet files in the lake, joined to a table in a database
      SELECT c.country, COUNT(*) AS orders, SUM(s.amount) AS revenue
      FROM lake.sales s
      JOIN shop.customers c ON c.id = s.customer
      WHERE s.year = 2025 AND c.segment = 'retail'
      GROUP BY c.country
      ORDER BY revenue DESC""";

  @TempDir static Path downloads;
  private static TestGateway gateway;
  private static Browser browser;

  @BeforeAll
  static void start() throws IOException, SQLException {
    browser = new Browser(downloads);
    gateway = TestGateway.start();
    Path lake = gateway.lake();
    try (Connection shop = DriverManager.getConnection("jdbc:sqlite:" + lake.resolve("shop.db"))) {
      Sql.execute(
          shop,
          "CREATE TABLE customers (id int, country varchar(20), segment varchar(9))",
          """
          WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 400)
          INSERT INTO customers SELECT i, json_extract('["Norway","France","Japan","Brazil","Kenya","Canada","India"]',
            '$[' || (i * i / 23000) || ']'), IIF(i % 3, 'retail', 'trade') FROM n""");
    }
    Files.writeString(lake.resolve("returns.csv"), "order_id,days\n1,4\n2,soon\n3,9\n");
    Files.writeString(
        Files.createDirectory(lake.resolve("incoming")).resolve("prices.csv"),
        "Article;Valid from;Price\nKettle;24.12.2025;19,90\nO'Brien's tea;01.01.2026;4,25\n");
    gateway.execute(
        """
        CREATE LOGIN ana WITH PASSWORD = '%s'; CREATE USER ana FOR LOGIN ana; CREATE SCHEMA lake;
        CREATE EXTERNAL DATA SOURCE files WITH (LOCATION = '%s');
        CREATE EXTERNAL DATA SOURCE shop WITH (LOCATION = 'sqlite://%s/shop.db');
        CREATE EXTERNAL SCHEMA shop WITH (DATA_SOURCE = shop, LOCATION = 'main');
        CREATE EXTERNAL FILE FORMAT parquet WITH (FORMAT_TYPE = PARQUET);
        CREATE EXTERNAL FILE FORMAT csv WITH (FORMAT_TYPE = DELIMITEDTEXT, FORMAT_OPTIONS (FIELD_TERMINATOR = ',', FIRST_ROW = 2));
        CREATE EXTERNAL TABLE lake.returns (order_id int, days int)
          WITH (LOCATION = 'returns.csv', DATA_SOURCE = files, FILE_FORMAT = csv, REJECT_VALUE = 5);
        CREATE EXTERNAL TABLE lake.sales WITH (LOCATION = 'sales', DATA_SOURCE = files, FILE_FORMAT = parquet, PARTITION_BY = (year)) AS
          SELECT value AS order_id, value %% 397 + 1 AS customer, CAST(value %% 9973 / 100.0 AS decimal(8,2)) AS amount, 2023 + value %% 3 AS year
          FROM GENERATE_SERIES(1, 30000);
        GRANT SELECT ON lake.returns TO ana
        """
            .formatted(PASSWORD, lake.toUri(), lake),
        "CREATE MATERIALIZED VIEW sales_by_year AS SELECT year, SUM(amount) AS revenue FROM lake.sales GROUP BY year");
  }

  @AfterAll
  static void stop() throws IOException {
    if (browser != null) {
      browser.close();
      gateway.close();
    }
  }

  @BeforeEach
  void signIn() {
    browser.open(gateway.url("/ui"));
    browser.signIn("admin", TestGateway.PASSWORD);
    browser.see(".tree", "customers");
  }

  @AfterEach
  void thePageDidNotComplain() {
    assertThat(browser.complaints()).allMatch(line -> line.contains("status of 401"));
  }

  @Test
  void aUserSignsInAndSeesOnlyWhatTheyMay() throws IOException {
    browser.run("SELECT 'only for admin'");
    browser.see(".grid", "only for admin");
    browser.click("Sign out");
    browser.signIn("ana", "wrong");
    browser.see(".error", "Login failed");
    browser.screenshot("sign-in");
    browser.signIn("ana", PASSWORD);
    assertThat(browser.see(".tree", "returns")).doesNotContain("sales", "customers");
    assertThat(browser.text(".editor")).doesNotContain("only for admin");
    browser.reload();
    browser.run("SELECT * FROM lake.sales");
    browser.see(".output .error", "permission");
    browser.click("Requests");
    assertThat(browser.see(".records", "lake.sales")).doesNotContain("admin");
    browser.click("Add a table");
    browser.see("main", "No data source to browse");
  }

  @Test
  void aQueryIsCompletedRunAndCharted() throws IOException {
    browser.fill(".search input", "segm");
    assertThat(browser.see(".tree", "segment")).doesNotContain("sales", "country");
    browser.fill(".search input", "");
    browser.write("SELECT COUNT(*) FROM cust");
    browser.type("o");
    browser.see(".ace_autocomplete", "table");
    browser.type(Keys.TAB);
    browser.see(".editor", "FROM shop.customers");
    assertThat(browser.texts(".editor .ace_keyword")).contains("SELECT");
    browser.click("Run");
    browser.see(".grid td", "400");

    browser.click("sales");
    browser.run(REVENUE);
    browser.see(".grid", "Norway");
    assertThat(browser.texts(".grid tbody tr")).hasSize(7);
    browser.see(".status", "rows from sources");
    browser.screenshot("query");
    browser.click("Chart");
    assertThat(browser.texts(".picture rect")).hasSize(7);
    browser.screenshot("chart");

    browser.run("SELECT * FROM lake.sales");
    browser.see(".result-bar", "Only the first 1,000 rows");
    browser.run("SELECT 1;\nSELECT nothing");
    browser.see(".output .error", "line 2");
  }

  @Test
  void thePlanShowsWhatRanWhere() throws IOException {
    browser.write(REVENUE);
    browser.click("Analyze");
    assertThat(browser.see(".source.database", "shop")).contains("SQLite", "retail", "rows");
    assertThat(browser.text(".source.files")).contains("lake.sales", "% pruned", "10,000 rows");
    browser.screenshot("plan");
    browser.write("SELECT SUM(amount) FROM lake.sales");
    browser.click("Explain");
    browser.see(".source.view", "sales_by_year");
    browser.click("Run");
    browser.see(".status", "View dbo.sales_by_year");
    browser.click("Run");
    browser.see(".status", "Result cache");
  }

  @Test
  void aQueryIsCancelledFromTheEditorOrTheListOfRequests() throws Exception {
    browser.run(ENDLESS);
    browser.click("Cancel");
    browser.see(".output .error", "cancelled");
    try (Connection ana = gateway.connectAs("ana", PASSWORD)) {
      CompletableFuture<String> outcome =
          CompletableFuture.supplyAsync(
              () -> {
                try {
                  return Sql.rows(ana, ENDLESS).toString();
                } catch (SQLException e) {
                  return e.getMessage();
                }
              });
      browser.click("Requests");
      browser.see(".records", "Running");
      browser.screenshot("requests");
      browser.fill(".controls input", "ana");
      browser.await("only Ana's requests", () -> !browser.text(".records").contains("admin"));
      browser.click("Cancel");
      browser.see(".records tbody tr", "Cancelled");
      assertThat(outcome.get()).contains("cancelled by KILL");
    }
  }

  @Test
  void aTableIsAddedFromAFile() throws IOException, SQLException {
    browser.click("Add a table");
    browser.click("incoming");
    browser.click("prices.csv");
    browser.see(".preview", "2025-12-24");
    browser.see(".draft pre", "[Valid from] date");
    browser.click("Create the table");
    browser.see(".success", "created");
    browser.screenshot("add-table");
    browser.click("Query it");
    browser.see(".output .grid", "19.90");
    browser.see(".tree", "prices");
    assertThat(gateway.rows("SELECT * FROM prices"))
        .containsExactly("Kettle|2025-12-24|19.90", "O'Brien's tea|2026-01-01|4.25");
  }

  @Test
  void rejectedRowsViewsAndProposalsAreShown() throws IOException {
    browser.run(
        "SELECT * FROM lake.returns; SELECT customer, MAX(amount) FROM lake.sales GROUP BY customer; SELECT SUM(days) FROM lake.returns");
    browser.click("1 rejected row");
    assertThat(browser.see(".records", "soon")).contains("returns.csv", "days");
    browser.screenshot("rejected-rows");
    browser.click("Views");
    assertThat(browser.see("main", "CREATE MATERIALIZED VIEW")).contains("customer");
    browser.see(".records", "Fresh");
    browser.screenshot("views");
  }

  @Test
  void textStaysTextOnThePageAndInTheDownload() throws IOException, SQLException {
    String markup = "<img src=x onerror=window.ran=1>";
    gateway.execute(
        "CREATE TABLE [%1$s] ([=%1$s] nvarchar(99), n decimal(38,2)); INSERT [%1$s] VALUES ('%1$s', -1), (N'=é;\"', 123456789012345678901234.56), ('', NULL)"
            .formatted(markup));
    browser.click("↻");
    browser.click(markup);
    browser.click("Show the first rows");
    browser.see(".grid td", markup);
    browser.click("Download CSV");
    Path file = downloads.resolve("result.csv");
    browser.await("the download", () -> file.toFile().length() > 0);
    assertThat(Files.readString(file))
        .isEqualTo(
            "\uFEFF'=%1$s,n\r\n%1$s,-1.00\r\n\"'=é;\"\"\",123456789012345678901234.56\r\n\"\",\r\n"
                .formatted(markup));
    browser.click("Chart");
    browser.see(".picture", "<img");
    browser.click("Explain");
    browser.see(".source", markup);
    browser.click("Requests");
    browser.see(".records", "<img");
    assertThat(browser.script("return window.ran ?? document.querySelector('main img')")).isNull();
    gateway.execute("DROP TABLE [%s]".formatted(markup));
  }
}
