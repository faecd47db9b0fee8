package dev.sluice.sqltests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Each type's extremes come back as they went in: through a table, a restart and a text file. */
class StoredTypesTest {
  private record Sample(String type, String text, Object value) {}

  private static final List<Sample> SAMPLES =
      List.of(
          new Sample("bit", "1", true),
          new Sample("tinyint", "255", (short) 255),
          new Sample("smallint", "-32768", Short.MIN_VALUE),
          new Sample("int", "-2147483648", Integer.MIN_VALUE),
          new Sample("bigint", "9223372036854775807", Long.MAX_VALUE),
          decimal("decimal(4,2)", "-99.99"),
          decimal("decimal(9,0)", "-999999999"),
          decimal("decimal(18,18)", "-0.999999999999999999"),
          decimal("decimal(38,10)", "-9999999999999999999999999999.9999999999"),
          decimal("money", "-922337203685477.5808"),
          decimal("smallmoney", "214748.3647"),
          new Sample("real", "3.4e38", 3.4e38f),
          new Sample("float", "-2.5e-300", -2.5e-300),
          new Sample("char(4)", "ab", "ab  "),
          new Sample("varchar(12)", "it's $0 \\ ok", "it's $0 \\ ok"),
          new Sample(
              "nvarchar(max)",
              "日本語 😀 longer than twelve bytes",
              "日本語 😀 longer than twelve bytes"),
          new Sample(
              "uniqueidentifier",
              "ffeeddcc-bbaa-9988-7766-554433221100",
              "FFEEDDCC-BBAA-9988-7766-554433221100"),
          new Sample("date", "0001-01-01", LocalDate.of(1, 1, 1)),
          new Sample("time", "23:59:59.999999", LocalTime.parse("23:59:59.999999")),
          new Sample("smalldatetime", "2079-06-06 23:59", LocalDateTime.parse("2079-06-06T23:59")),
          new Sample(
              "datetime",
              "1753-01-01 00:00:00.003",
              LocalDateTime.parse("1753-01-01T00:00:00.003")),
          new Sample(
              "datetime2",
              "0001-01-01 00:00:00.000001",
              LocalDateTime.parse("0001-01-01T00:00:00.000001")),
          new Sample(
              "datetime2(6)",
              "9999-12-31 23:59:59.999999",
              LocalDateTime.parse("9999-12-31T23:59:59.999999")),
          new Sample(
              "datetimeoffset",
              "0001-01-02 00:00:00.5 -13:45",
              OffsetDateTime.parse("0001-01-02T00:00:00.5-13:45")),
          new Sample(
              "datetimeoffset",
              "9999-12-31 23:59:59 +14:00",
              OffsetDateTime.parse("9999-12-31T23:59:59+14:00")));

  private static final String COLUMNS =
      IntStream.range(0, SAMPLES.size())
          .mapToObj(i -> "c" + i + " " + SAMPLES.get(i).type())
          .collect(joining(", ", "(", ")"));

  @Test
  void literalsAndParametersSurviveARestart() throws Exception {
    try (TestGateway gateway = TestGateway.start()) {
      gateway.execute(
          "CREATE TABLE t " + COLUMNS,
          "INSERT INTO t VALUES "
              + row(sample -> "N" + Sql.literal(sample.text()))
              + ", "
              + row(sample -> "NULL"),
          "CREATE TABLE u " + COLUMNS);
      try (Connection connection = gateway.connect();
          PreparedStatement insert =
              connection.prepareStatement("INSERT INTO u VALUES " + row(sample -> "?"))) {
        for (boolean withValues : List.of(true, false)) {
          for (int i = 0; i < SAMPLES.size(); i++) {
            insert.setObject(i + 1, withValues ? SAMPLES.get(i).value() : null);
          }
          insert.executeUpdate();
        }
      }
      gateway.restart();

      assertSamplesThenNulls(gateway, "t");
      assertSamplesThenNulls(gateway, "u");
    }
  }

  @Test
  void textFilesFeedEveryType() throws Exception {
    try (TestGateway gateway = TestGateway.start()) {
      Files.writeString(
          gateway.lake().resolve("all.txt"),
          SAMPLES.stream().map(Sample::text).collect(joining("|"))
              + "\n"
              + "|".repeat(SAMPLES.size() - 1)
              + "\n");
      gateway.execute(
          "CREATE EXTERNAL DATA SOURCE lake WITH (LOCATION = '" + gateway.lake().toUri() + "')",
          "CREATE EXTERNAL FILE FORMAT pipes WITH (FORMAT_TYPE = DELIMITEDTEXT)",
          "CREATE EXTERNAL TABLE t "
              + COLUMNS
              + " WITH (LOCATION = 'all.txt', DATA_SOURCE = lake, FILE_FORMAT = pipes)");

      assertSamplesThenNulls(gateway, "t");
    }
  }

  @Test
  void binaryAndNulCharactersStayWhole() throws Exception {
    byte[] bytes = {0, -1, 39, 0};
    try (TestGateway gateway = TestGateway.start();
        Connection connection = gateway.connect()) {
      Sql.execute(connection, "CREATE TABLE t (v varbinary(9), b binary(6), s varchar(9))");
      try (PreparedStatement insert =
          connection.prepareStatement("INSERT INTO t VALUES (?, ?, ?)")) {
        insert.setBytes(1, bytes);
        insert.setBytes(2, bytes);
        insert.setString(3, "a\0'); --");
        insert.executeUpdate();
      }
      try (Statement statement = connection.createStatement();
          ResultSet result = statement.executeQuery("SELECT * FROM t")) {
        result.next();
        assertThat(result.getBytes(1)).isEqualTo(bytes);
        assertThat(result.getBytes(2)).isEqualTo(Arrays.copyOf(bytes, 6));
        assertThat(result.getString(3)).isEqualTo("a\0'); --");
      }
    }
  }

  private static void assertSamplesThenNulls(TestGateway gateway, String table)
      throws SQLException {
    try (Connection connection = gateway.connect();
        Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM " + table + " ORDER BY c0 DESC")) {
      for (boolean withValues : List.of(true, false)) {
        assertThat(result.next()).isTrue();
        for (int i = 0; i < SAMPLES.size(); i++) {
          Sample sample = SAMPLES.get(i);
          assertThat(result.getObject(i + 1, sample.value().getClass()))
              .as(sample.type())
              .isEqualTo(withValues ? sample.value() : null);
        }
      }
      assertThat(result.next()).isFalse();
    }
  }

  private static String row(Function<Sample, String> cell) {
    return SAMPLES.stream().map(cell).collect(joining(", ", "(", ")"));
  }

  private static Sample decimal(String type, String text) {
    return new Sample(type, text, new BigDecimal(text));
  }
}
