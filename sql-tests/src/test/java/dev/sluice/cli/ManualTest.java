package dev.sluice.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.DeltaFixture;
import dev.sluice.testing.ParquetFixture;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs each page's {@code sql} blocks in order, on a gateway of its own, and compares a {@code
 * text} block with the output before it. What a page takes for granted is in manual.sql.
 */
class ManualTest {
  private static final Path ROOT = Path.of(System.getProperty("sluice.root"));
  private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\\n(.*?)^ *```$");
  private static final Pattern LINK = Pattern.compile("]\\(([^)#:]*)(?:#([^)]*))?\\)");

  private static Azurite azurite;
  private static Postgres postgres;

  @BeforeAll
  static void startSources() {
    azurite = Azurite.start();
    azurite.upload("raw", "sales/a.csv", "day,note,customer,amount\n2024-01-02,,ana,1.5\n");
    postgres = Postgres.start();
    postgres.execute("CREATE TABLE orders (id int)", "CREATE TABLE stock (region text, units int)");
  }

  @AfterAll
  static void stopSources() {
    if (azurite != null) {
      azurite.close();
    }
    if (postgres != null) {
      postgres.close();
    }
  }

  static List<String> pages() throws IOException {
    try (Stream<Path> files = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(
              Stream.of("README.md", "CHANGELOG.md"),
              files
                  .map(file -> "docs/" + file.getFileName())
                  .filter(name -> name.endsWith(".md"))
                  .sorted())
          .toList();
    }
  }

  static Stream<String> pagesWithSql() throws IOException {
    return pages().stream()
        .filter(page -> blocks(page).stream().anyMatch(block -> block.group(1).equals("sql")));
  }

  @ParameterizedTest
  @MethodSource("pagesWithSql")
  void theExamplesRun(String page) throws Exception {
    boolean isTutorial = page.endsWith("tutorial.md");
    try (TestGateway gateway = TestGateway.start(azurite)) {
      if (!isTutorial) {
        writeFiles(gateway.lake());
        run(gateway, givenOn(page));
      }
      String output = "";
      for (MatchResult block : blocks(page)) {
        String text = block.group(2);
        if (block.group(1).equals("sql")) {
          output = run(gateway, text);
        } else if (block.group(1).equals("text")) {
          assertThat(output).contains(text);
        } else if (isTutorial && !text.startsWith("sluice ")) {
          assertThat(
                  new ProcessBuilder("sh", "-ec", text)
                      .directory(gateway.lake().getParent().toFile())
                      .start()
                      .waitFor())
              .isZero();
        }
      }
      if (isTutorial) {
        try (Connection tool = gateway.connectAs("dashboard", "<password>")) {
          assertThat(Sql.rows(tool, "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES"))
              .containsExactly("monthly");
          assertThat(Sql.rows(tool, "SELECT SUM(revenue) FROM monthly WHERE city = 'Kyoto'"))
              .containsExactly("37.30");
        }
      }
    }
  }

  @Test
  void everyLinkLeadsSomewhereAndTheReadmeListsEveryPage() throws IOException {
    List<String> broken = new ArrayList<>();
    for (String page : pages()) {
      for (MatchResult link : LINK.matcher(text(page)).results().toList()) {
        Path target =
            link.group(1).isEmpty()
                ? ROOT.resolve(page)
                : ROOT.resolve(page).resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(page + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
    assertThat(text("README.md")).contains(pages().subList(1, pages().size()));
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            line ->
                line.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", "").strip().replace(' ', '-'))
        .toList();
  }

  /**
   * As the command line prints it. The examples' hosts, paths and secrets become the test's own.
   */
  private static String run(TestGateway gateway, String example) {
    String sql =
        example
            .replace("/srv/lake", gateway.lake().toString())
            .replace("<account key>", azurite.key())
            .replace("<token>", azurite.sas("raw"))
            .replace("db.example.com:5432", "127.0.0.1:" + postgres.port())
            .replace("SSLMode=verify-full", "SSLMode=disable")
            .replace("'sales.public", "'test.public")
            .replace("'reader'", Sql.literal(postgres.user()))
            .replace("<its password>", postgres.password());
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Surroundings surroundings =
        new Surroundings(
            Map.of("SLUICE_PASSWORD", TestGateway.PASSWORD)::get,
            InputStream.nullInputStream(),
            out,
            new PrintWriter(err, true),
            channel -> false);
    assertThat(Main.run(surroundings, "sql", "--url", gateway.jdbcUrl(), "-e", sql))
        .as("%s%s", example, err)
        .isZero();
    return out.toString();
  }

  private static void writeFiles(Path lake) throws IOException, SQLException {
    ParquetFixture.write(lake.resolve("sales/2024/a.parquet"), "SELECT 1 AS id, 1.5 AS amount");
    azurite.uploadFolder("raw", "curated/sales", lake.resolve("sales"));
    Files.writeString(lake.resolve("sales.csv"), "id,amount\n1,1.5\n");
    Files.writeString(lake.resolve("umsatz.csv"), "Tag;Betrag\n24.12.2024;1,5\nSumme;1,5\n");
    Files.writeString(
        Files.createDirectory(lake.resolve("events")).resolve("a.jsonl"),
        "{\"id\": 1, \"address\": {\"city\": \"Oslo\"}, \"tags\": []}\n");
    Files.writeString(
        Files.createDirectory(lake.resolve("orders")).resolve("a.csv"), "id,amount\n1,1.5\n");
    DeltaFixture.create(lake.resolve("gold/orders")).append("a", 1);
  }

  private static String givenOn(String page) throws IOException {
    String all =
        Resources.toString(ManualTest.class.getResource("manual.sql"), StandardCharsets.UTF_8);
    return Splitter.onPattern("(?m)^(?=-- docs/)")
        .splitToStream(all)
        .filter(section -> section.lines().findFirst().orElse("").contains(page))
        .reduce("", (before, section) -> before + "\nGO\n" + section);
  }

  private static List<MatchResult> blocks(String page) {
    return BLOCK.matcher(text(page)).results().toList();
  }

  private static String text(String page) {
    try {
      return Files.readString(ROOT.resolve(page));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
