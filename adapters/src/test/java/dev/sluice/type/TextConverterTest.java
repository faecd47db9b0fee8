package dev.sluice.type;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.testing.Tables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TextConverterTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int | ' +12 ' | 12
          int | '' | 0
          int | 2.9 | CONVERSION
          int | ١٢ | CONVERSION
          int | 2147483648 | OVERFLOW
          tinyint | -1 | OVERFLOW
          bigint | -9223372036854775808 | -9223372036854775808
          bigint | 9223372036854775808 | OVERFLOW
          bit | TRUE | true
          bit | -5 | true
          bit | yes | CONVERSION
          decimal(4,2) | -1.005 | -1.01
          decimal(2,2) | 0 | 0.00
          decimal(4,2) | 99.995 | OVERFLOW
          decimal(4,2) | '' | CONVERSION
          decimal(4,2) | 1e1 | CONVERSION
          money | -$1,234.56789 | -1234.5679
          smallmoney | 214748.3648 | OVERFLOW
          float | 1.5E3 | 1500.0
          float | NaN | CONVERSION
          float | 1d | CONVERSION
          real | 1e39 | OVERFLOW
          varchar(2) | ' abc ' | ' abc '
          uniqueidentifier | {6F9619FF-8B86-D011-B42D-00C04FC964FF} | 6f9619ff-8b86-d011-b42d-00c04fc964ff
          uniqueidentifier | 1-2-3-4-5 | CONVERSION
          date | '' | 1900-01-01
          date | 20240305 | 2024-03-05
          date | 2024 | 2024-01-01
          date | 3/5/24 | 2024-03-05
          date | 3-5-50 | 1950-03-05
          date | April 5, 2024 | 2024-04-05
          date | 05-apr-2024 | 2024-04-05
          date | Apr 2024 | 2024-04-01
          date | 2024-03-05T23:59:59.9999999-08:00 | 2024-03-05
          date | 13/5/2024 | CONVERSION
          date | 2023-02-29 | CONVERSION
          date | 0000-01-01 | OVERFLOW
          time | 12:30 AM | 00:30
          time | 4pm | 16:00
          time | 24:00 | CONVERSION
          time(0) | 23:59:59.9 | 23:59:59
          datetime | Mar 15 2024  2:07PM | 2024-03-15T14:07
          datetime | 2024-03-05T23:59:59.999 | 2024-03-06T00:00
          datetime | 2024-03-05 23:59:59.995 | 2024-03-05T23:59:59.997
          datetime | 2024-03-05 23:59:59.992 | 2024-03-05T23:59:59.993
          datetime | 2024-03-05 23:59:59.991 | 2024-03-05T23:59:59.990
          datetime | 10:00:00:20 | 1900-01-01T10:00:00.020
          datetime | 1752-12-31 | OVERFLOW
          smalldatetime | 2024-03-05 10:00:29.998 | 2024-03-05T10:00
          smalldatetime | 2024-03-05 10:00:29.999 | 2024-03-05T10:01
          smalldatetime | 2079-06-07 | OVERFLOW
          datetime2(2) | 2024-03-05T10:00:00.125Z | 2024-03-05T10:00:00.130
          datetime2 | 2024-03-05 23:59:59.9999999 | 2024-03-05T23:59:59.999999
          datetime2(0) | 9999-12-31 23:59:59.9 | 9999-12-31T23:59:59
          datetimeoffset | 2024-03-05 10:00:00 -3:30 | 2024-03-05T10:00-03:30
          datetimeoffset | 2024-03-05 10:00:00+15:00 | CONVERSION
          datetimeoffset | 0001-01-01 00:00:00+01:00 | OVERFLOW
          """)
  void convertsAsCastDoes(String typeName, String text, String expected) {
    DataType type = Tables.type(typeName);
    if (expected.matches("[A-Z]+")) {
      assertFails(
          ErrorCode.valueOf(expected),
          () -> TextConverter.convert(text, type),
          "'" + text + "'",
          typeName);
    } else {
      assertThat(TextConverter.convert(text, type)).hasToString(expected);
    }
  }

  @Test
  void returnsTheClassThatTheKindNames() {
    assertThat(TextConverter.convert("1", DataType.TINYINT)).isEqualTo((short) 1);
    assertThat(TextConverter.convert("1", DataType.INT)).isEqualTo(1);
    assertThat(TextConverter.convert("1", DataType.BIGINT)).isEqualTo(1L);
    assertThat(TextConverter.convert("1", DataType.REAL)).isEqualTo(1f);
    assertThat(TextConverter.convert("1", DataType.FLOAT)).isEqualTo(1d);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          dd/MM/yyyy | date | 5/03/2024 | 2024-03-05
          dd/MM/yyyy | date | 2024-03-05 | CONVERSION
          dd/MM/yyyy | date | 31/02/2024 | CONVERSION
          dd/MM/yyyy | time | 10:11 | 10:11
          yyyyMMdd | date | 2024111 | CONVERSION
          dd-MMM-yy | date | 05-Apr-49 | 2049-04-05
          MM/dd/yyyy hh:mm:ss.fff tt | datetime2 | 03/05/2024 02:07:09.5 pm | 2024-03-05T14:07:09.500
          MM/dd/yyyy hh:mm:ss.fff tt | datetime2 | 03/05/2024 02:07:09 | 2024-03-05T02:07:09
          MM/dd/yyyy hh:mm:ss.fff tt | date | 03/05/2024 | 2024-03-05
          yyyy-MM-dd hh:mm:ss tt | datetime2 | 2024-03-05 12:30:00 | 2024-03-05T00:30
          yyyy-MM-ddTHH:mm:sszzz | datetimeoffset | 2024-03-05T12:00:00-08:00 | 2024-03-05T12:00-08:00
          yyyy-mm-dd | date | 2024-03-05 | INVALID_OPTION
          YYYY-MM-DD | date | 2024-03-05 | INVALID_OPTION
          """)
  void followsADatePattern(String pattern, String type, String text, String expected) {
    if (expected.matches("[A-Z_]+")) {
      assertFails(
          ErrorCode.valueOf(expected),
          () -> DatePattern.of(pattern, "DATE_FORMAT").convert(text, Tables.type(type)),
          pattern);
    } else {
      assertThat(DatePattern.of(pattern, "DATE_FORMAT").convert(text, Tables.type(type)))
          .hasToString(expected);
    }
  }
}
