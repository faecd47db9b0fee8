package dev.sluice.format.text;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16BE;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.scan.Scan;
import dev.sluice.testing.Tables;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextScanTest {
  private final TextFixture people = new TextFixture("id int, name varchar(5)");
  private final TextFixture words = new TextFixture("city varchar(30), land varchar(30)");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,Zoë\n2,b",
        "\uFEFF1,Zoë\r\n2,b\r\n",
        "1,Zoë\r2,b\r",
        "\n1,Zoë\r\r\n  \n2,b\n\n",
        "\"1\",\"Zoë\"\n 2 , \"b\" \n"
      })
  void waysOfSavingGiveTheSameRows(String text) {
    assertThat(people.quoted().rows(text)).containsExactly("1/Zoë", "2/b");
    assertThat(people.context.warnings).isEmpty();
  }

  @Test
  void firstRowAppliesToEveryFile() {
    assertThat(people.with("FIRST_ROW", "3").rows("title\n\n1,a", "x\n", "x\ny\n2,b"))
        .containsExactly("1/a", "2/b");
  }

  @Test
  void readsUtf16InEitherOrder() {
    people.with("ENCODING", "UTF16");
    for (byte[] bytes :
        List.of(
            "1,😀".getBytes(UTF_16LE),
            "\uFEFF1,😀".getBytes(UTF_16LE),
            "\uFEFF1,😀".getBytes(UTF_16BE))) {
      assertThat(people.rows(bytes)).containsExactly("1/😀");
    }
    assertThat(people.rows("1,a😀😀\n".repeat(30_000).getBytes(UTF_16LE)))
        .hasSize(30_000)
        .containsOnly("1/a😀😀");
  }

  @Test
  void aWrongEncodingIsNamedAndNeverRejected() {
    people.allowing(new RejectPolicy.Value(10));
    assertFails(
        ErrorCode.BAD_FILE,
        () -> people.rows("1,a\n2,é".getBytes(ISO_8859_1)),
        "f0 line 2",
        "ENCODING");
    assertFails(
        ErrorCode.BAD_FILE, () -> people.rows("1,a".getBytes(UTF_16LE)), "ENCODING = 'UTF16'");
    assertFails(
        ErrorCode.BAD_FILE, () -> people.with("ENCODING", "UTF16").rows("1,ab"), "ENCODING");
    assertFails(ErrorCode.BAD_FILE, () -> people.rows(new byte[] {'1', 0, ','}), "ENCODING");
  }

  @Test
  void readsEveryGzipMemberAndNoticesACutOne() throws IOException {
    ByteArrayOutputStream zipped = new ByteArrayOutputStream();
    for (String member : List.of("1,a\n", "2,b\n")) {
      try (OutputStream output = new GZIPOutputStream(zipped)) {
        output.write(member.getBytes(UTF_8));
      }
    }
    byte[] bytes = zipped.toByteArray();
    assertFails(ErrorCode.BAD_FILE, () -> people.rows(bytes), "DATA_COMPRESSION");
    assertThat(people.gzip().rows(bytes)).containsExactly("1/a", "2/b");
    assertFails(
        ErrorCode.BAD_FILE, () -> people.rows(Arrays.copyOf(bytes, bytes.length - 9)), "gzip");
    assertFails(
        ErrorCode.BAD_FILE, () -> people.rows(Arrays.copyOf(bytes, bytes.length / 2 + 5)), "gzip");
  }

  @Test
  void emptyFieldsAreNullUnlessOptionsSayOtherwise() {
    String columns = "a int, b varchar(4), c date, d decimal(3,1)";
    assertThat(new TextFixture(columns).quoted().rows(" ,\"\",,\n1,NULL"))
        .containsExactly("null/null/null/null", "1/NULL/null/null");
    assertThat(new TextFixture(columns).with("USE_TYPE_DEFAULT", "true").rows(",,,"))
        .containsExactly("0//1900-01-01/0.0");
    assertThat(people.quoted().with("PARSER_VERSION", "2.0").rows("1,\"\"\n2,"))
        .containsExactly("1/", "2/null");
    assertFails(
        ErrorCode.REJECT_LIMIT_EXCEEDED,
        () -> new TextFixture("a int, b char(1) required").rows("1,"),
        "NOT NULL");
  }

  @Test
  void overlongTextFailsOnlyWhenItIsRead() {
    assertThat(people.rows("1,ééééé")).containsExactly("1/ééééé");
    assertThat(Tables.rows(people.scan("1,abcdef"), List.of(0))).containsExactly("1");
    assertFails(
        ErrorCode.TEXT_TOO_LONG,
        () -> people.rows("1,abcdef"),
        "f0 line 1, column name",
        "'abcdef'");
  }

  @Test
  void hadoopRejectsOverlongTextAndWrongFieldCounts() {
    Scan scan = people.hadoop().allowing(new RejectPolicy.Value(3)).scan("1,abcdef\n2\n3,a,b\n4,a");
    assertThat(Tables.rows(scan, List.of(0))).containsExactly("4");
  }

  @Test
  void missingFieldsAreNullUnlessNoRowHasThem() {
    assertThat(people.rows("1\n2", "3,a,extra")).containsExactly("1/null", "2/null", "3/a");
    assertFails(
        ErrorCode.BAD_FILE, () -> people.rows("1\n2", "", "3"), "No row of t", "column name");
  }

  @Test
  void errorsNameTheLikelyCause() {
    ErrorCode rejected = ErrorCode.REJECT_LIMIT_EXCEEDED;
    assertFails(
        ErrorCode.BAD_FILE,
        () -> words.rows("Oslo;Norge\n".repeat(5000)),
        "FIELD_TERMINATOR = ';'");
    assertFails(rejected, () -> words.hadoop().rows("Oslo\tNorge"), "FIELD_TERMINATOR = '\\t'");
    assertFails(rejected, () -> people.rows("nr,who\n1,a"), "FIRST_ROW = 2");
    assertFails(rejected, () -> people.rows("\"1\",a"), "STRING_DELIMITER");
    assertFails(rejected, () -> people.rows("1,\"a,b\""), "STRING_DELIMITER");
    assertFails(rejected, () -> new TextFixture("d date").rows("31/12/2024"), "DATE_FORMAT");
    assertFails(
        rejected, () -> new TextFixture("m money").quoted().rows("\"3,50\""), "decimal point");
    assertFails(rejected, () -> people.quoted().rows("1,\"a\\\"b\""), "doubled");
  }

  @Test
  void warnsOfRowsThatConvertButLookMisread() {
    assertThat(words.rows("City,Land\n\"Oslo\",Norge\nWashington, DC,USA"))
        .containsExactly("City/Land", "\"Oslo\"/Norge", "Washington/ DC");
    assertThat(words.context.warnings)
        .satisfiesExactly(
            warning -> assertThat(warning).contains("line 1", "FIRST_ROW = 2"),
            warning -> assertThat(warning).contains("line 2", "STRING_DELIMITER"),
            warning -> assertThat(warning).contains("line 3", "more fields"));
  }

  @Test
  void anEmptyStringDelimiterMakesQuotesOrdinary() {
    assertThat(people.with("STRING_DELIMITER", "").rows("1,\"a,b\"")).containsExactly("1/\"a");
    assertThat(people.context.warnings).isEmpty();
  }

  @Test
  void aBlankLineInASingleColumnIsSkippedWithAWarning() {
    TextFixture single = new TextFixture("a int");
    assertThat(single.rows("1\n\n2\n\n")).containsExactly("1", "2");
    assertThat(single.context.warnings).singleElement().asString().contains("line 3", "blank line");
  }

  @Test
  void aRowOfOnlyTerminatorsIsReadWithAWarning() {
    TextFixture pairs = new TextFixture("a int, b int");
    assertThat(pairs.rows("1,\n,\n")).hasSize(2);
    assertThat(pairs.context.warnings)
        .singleElement()
        .asString()
        .contains("line 2", "only terminators");
  }

  @Test
  void aHeaderAfterAnEmptyRowIsStillRecognised() {
    assertFails(
        ErrorCode.REJECT_LIMIT_EXCEEDED,
        () -> new TextFixture("a int, b int").rows(",\na,b\n"),
        "FIRST_ROW = 3");
  }

  @Test
  void aDateThatCouldBeDayFirstIsReadWithAWarning() {
    TextFixture dates = new TextFixture("d date");
    assertThat(dates.rows("2024-03-05\n5/05/2024\n12/31/2024\n05.03.2024\n"))
        .endsWith("2024-05-03");
    assertThat(dates.context.warnings)
        .singleElement()
        .asString()
        .contains("line 4", "month first", "DATE_FORMAT");
  }

  @Test
  void aStrayQuoteCannotSwallowRows() {
    people.quoted().allowing(new RejectPolicy.Value(10));
    assertFails(ErrorCode.BAD_FILE, () -> people.rows("1,a\n2,\"b\n3,c\n"), "f0 line 2", "quote");
    assertFails(
        ErrorCode.BAD_FILE, () -> people.rows("1,\"a\n2,b\n3,\"c\"\n"), "f0 line 1", "quote");
  }

  @Test
  void rowsHaveASizeLimit() {
    TextFixture wide = new TextFixture("a varchar(max)");
    String longest = "x".repeat(RowFinder.LONGEST_ROW_MEGABYTES << 20);
    assertThat(wide.rows(longest + "\r\ny").stream().map(String::length))
        .containsExactly(longest.length(), 1);
    assertFails(ErrorCode.LIMIT_EXCEEDED, () -> wide.rows(longest + "x"), "8 MB");
  }

  @ParameterizedTest
  @CsvSource({
    "FIELD_TERMINATOR,''",
    "FIELD_TERMINATOR,0x0A",
    "FIELD_TERMINATOR,0xFF",
    "STRING_DELIMITER,|",
    "FIRST_ROW,0",
    "FOOTER_ROWS,1001",
    "ENCODING,latin0x",
    "ESCAPE_CHAR,ab",
    "THOUSANDS_SEPARATOR,.",
    "DATA_COMPRESSION,zip",
    "FIRSTROW,2",
    "PARSER_VERSION,3.0",
    "USE_TYPE_DEFAULT,yes",
    "DATE_FORMAT,qq",
    "ROW_TERMINATOR,|"
  })
  void badOptionsAreRefusedByName(String option, String value) {
    assertFails(
        ErrorCode.INVALID_OPTION,
        () -> TextFormat.of(OptionSyntax.FILE_FORMAT, Map.of(option, value)),
        option);
  }
}
