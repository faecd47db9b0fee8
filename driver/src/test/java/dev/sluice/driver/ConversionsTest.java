package dev.sluice.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.wire.TextForms;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.math.BigDecimal;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Calendar;
import java.util.Locale;
import java.util.TimeZone;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConversionsTest {
  private static void assertState(String sqlState, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo(sqlState));
  }

  @Test
  void numbersDropFractionsButNeverWrap() throws SQLException {
    assertThat(Conversions.to(Integer.class, new BigDecimal("-3.9"))).isEqualTo(-3);
    assertThat(Conversions.to(Long.class, " 12 ")).isEqualTo(12L);
    assertThat(Conversions.to(Long.class, "1E-999999999")).isEqualTo(0L);
    assertState("22003", () -> Conversions.to(Byte.class, (short) 200));
    assertState("22003", () -> Conversions.to(Long.class, 1e19));
    assertState("22003", () -> Conversions.to(Long.class, "1E999999999"));
    assertState("22003", () -> Conversions.to(Float.class, 1e300));
    assertState("22018", () -> Conversions.to(Integer.class, Double.NaN));
    assertState("22018", () -> Conversions.to(Integer.class, LocalDate.EPOCH));
  }

  @Test
  void textIsSpeltAsSqlServerSpellsIt() {
    OffsetDateTime moment = OffsetDateTime.parse("0099-01-02T03:04:00.00012-03:30");
    assertThat(TextForms.of(moment, 7)).isEqualTo("0099-01-02 03:04:00.0001200 -03:30");
    assertThat(TextForms.of(moment.toLocalTime(), 0)).isEqualTo("03:04:00");
    assertThat(TextForms.of(new BigDecimal("1E-8"), 8)).isEqualTo("0.00000001");
    assertThat(TextForms.of(new byte[] {-1, 10}, 0)).isEqualTo("FF0A");
  }

  @Test
  void textConvertsToTimes() throws SQLException {
    assertThat(Conversions.to(OffsetDateTime.class, "2024-01-02 03:04:05.6 +02:00"))
        .isEqualTo(OffsetDateTime.parse("2024-01-02T03:04:05.6+02:00"));
    assertThat(Conversions.to(LocalTime.class, "03:04")).isEqualTo(LocalTime.of(3, 4));
    assertState("22018", () -> Conversions.to(Date.class, "2023-02-29"));
    assertState("22018", () -> Conversions.to(Date.class, "03:04"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"0001-01-01T00:00", "1500-06-15T12:00:00.000001", "9999-12-31T23:59:59.999999"})
  void timestampsKeepTheirFieldsInAnyZone(String text) throws SQLException {
    LocalDateTime value = LocalDateTime.parse(text);
    Timestamp local = Temporals.toTimestamp(value, null);
    assertThat(local.toLocalDateTime()).isEqualTo(value);
    assertThat(Bindings.of(local)).isEqualTo(value);
    Calendar thai =
        Calendar.getInstance(TimeZone.getTimeZone("Asia/Bangkok"), new Locale("th", "TH"));
    assertThat(Temporals.fromSql(Temporals.toTimestamp(value, thai), thai)).isEqualTo(value);
  }

  @Test
  void aCalendarReachesATimeThatTheLocalZoneSkips() throws SQLException {
    Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
    Timestamp read = Temporals.toTimestamp(LocalDateTime.parse("2024-03-10T02:30"), utc);
    assertThat(read.toInstant()).isEqualTo(Instant.parse("2024-03-10T02:30:00Z"));
  }

  @Test
  void bindsAsTheTypeAskedFor() throws SQLException {
    assertThat(Bindings.of("12", Types.INTEGER)).isEqualTo(12);
    assertThat(Bindings.of(Timestamp.valueOf("2024-01-02 03:04:05"), Types.DATE))
        .isEqualTo(LocalDate.of(2024, 1, 2));
    assertState("0A000", () -> Bindings.of(new Object()));
    assertState("0A000", () -> Bindings.of(1, Types.ARRAY));
  }

  @Test
  void aStreamIsReadToItsDeclaredLength() throws SQLException {
    assertThat(Bindings.read(new StringReader("abcdef"), 4)).isEqualTo("abcd");
    assertState("22026", () -> Bindings.read(new ByteArrayInputStream(new byte[3]), 4));
  }
}
