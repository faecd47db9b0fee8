package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Date;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Dates and times mean the same whatever the client's zone, its skipped hours included. */
class ClientZoneTest extends GatewayFixture {
  /**
   * In turn: ordinary; skipped and repeated in New York; skipped in São Paulo and Apia; the ends.
   */
  private static final List<String> MOMENTS =
      List.of(
          "2024-07-01 12:00:00.123456",
          "2024-03-10 02:30:00.000001",
          "2024-11-03 01:30:00.000001",
          "2018-11-04 00:30:00.000001",
          "2011-12-30 12:00:00.000001",
          "0001-01-01 00:00:00.000001",
          "9999-12-31 23:59:59.999999");

  private static final Calendar UTC = Calendar.getInstance(TimeZone.getTimeZone("UTC"));

  private final TimeZone original = TimeZone.getDefault();

  static List<String> zones() {
    return List.of(
        "UTC", "America/New_York", "America/Sao_Paulo", "Pacific/Apia", "Asia/Kathmandu");
  }

  @AfterEach
  void restoreZone() {
    TimeZone.setDefault(original);
  }

  @ParameterizedTest
  @MethodSource("zones")
  void javaTimeAndTextAreExact(String zone) throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    for (String text : MOMENTS) {
      LocalDateTime moment = LocalDateTime.parse(text.replace(' ', 'T'));
      ResultSet row = stored("datetime2(6)", insert -> insert.setObject(1, moment));
      assertThat(row.getString(1)).isEqualTo(text);
      assertThat(row.getObject(1, LocalDateTime.class)).isEqualTo(moment);
      assertThat(row.getObject(1, LocalDate.class)).isEqualTo(moment.toLocalDate());
      assertThat(row.getObject(1, LocalTime.class)).isEqualTo(moment.toLocalTime());

      Timestamp inUtc = row.getTimestamp(1, UTC);
      assertThat(stored("datetime2(6)", insert -> insert.setTimestamp(1, inUtc, UTC)).getString(1))
          .isEqualTo(text);
    }
  }

  @ParameterizedTest
  @MethodSource("zones")
  void javaSqlClassesKeepTheirFields(String zone) throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    for (String text : MOMENTS) {
      // In a skipped hour the class has already moved the time on.
      Timestamp timestamp = Timestamp.valueOf(text);
      ResultSet row = stored("datetime2(6)", insert -> insert.setTimestamp(1, timestamp));
      assertThat(row.getString(1)).isEqualTo(timestamp.toString());
      assertThat(row.getObject(1)).isEqualTo(timestamp);

      Date date = Date.valueOf(text.substring(0, 10));
      row = stored("date", insert -> insert.setDate(1, date));
      assertThat(row.getString(1)).isEqualTo(date.toString());
      assertThat(row.getObject(1)).isEqualTo(date);
    }
  }

  @ParameterizedTest
  @MethodSource("zones")
  void datetimeoffsetKeepsItsInstantAndOffset(String zone) throws SQLException {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
    OffsetDateTime moment = OffsetDateTime.parse("2024-03-10T02:30:00.123456-03:30");
    ResultSet row = stored("datetimeoffset(6)", insert -> insert.setObject(1, moment));
    assertThat(row.getString(1)).isEqualTo("2024-03-10 02:30:00.123456 -03:30");
    assertThat(row.getObject(1)).isEqualTo(moment);
    assertThat(row.getTimestamp(1).toInstant()).isEqualTo(moment.toInstant());
  }

  /** The one row of a table, after a parameter was inserted into it. */
  private ResultSet stored(String type, Binding binding) throws SQLException {
    connection.setAutoCommit(false);
    PreparedStatement script =
        connection.prepareStatement(
            "DROP TABLE IF EXISTS t; CREATE TABLE t (v %s); INSERT t VALUES (?); SELECT v FROM t"
                .formatted(type));
    binding.bind(script);
    ResultSet row = script.executeQuery();
    assertThat(row.next()).isTrue();
    return row;
  }

  private interface Binding {
    void bind(PreparedStatement insert) throws SQLException;
  }
}
