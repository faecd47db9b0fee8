package dev.sluice.format.text;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.scan.RejectedRow;
import dev.sluice.scan.RowBatch;
import dev.sluice.scan.RowReader;
import dev.sluice.scan.Scan;
import dev.sluice.testing.Tables;
import dev.sluice.type.DataType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.zip.DeflaterOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.compress.SnappyCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextOptionsTest {
  private final TextFixture people = new TextFixture("id int, name varchar(9)");

  @Test
  void aHeaderBindsEachFileByName() {
    people.with("HEADER_ROW", "TRUE");
    assertThat(people.rows("ID,x, Name \n1,x,a", "name,id\nb,2", "id\n3"))
        .containsExactly("1/a", "2/b", "3/null");
    assertFails(ErrorCode.BAD_FILE, () -> people.rows("id,who\n1,a"), "column name", "'who'");
    assertFails(ErrorCode.BAD_FILE, () -> people.rows("id\n1", "id\n2"), "column name");
    assertFails(ErrorCode.BAD_FILE, () -> people.rows("id,name\n1,a", "2,b"), "f1", "HEADER_ROW");
    assertFails(ErrorCode.BAD_FILE, () -> people.rows("id;name\n1;a"), "FIELD_TERMINATOR = ';'");
    assertFails(
        ErrorCode.REJECT_LIMIT_EXCEEDED, () -> people.rows("id,name\n1,2,5"), "decimal comma");
  }

  @Test
  void footersAreLeftOutOrNamed() {
    assertFails(
        ErrorCode.REJECT_LIMIT_EXCEEDED, () -> people.rows("1,a\n2,b\nTotal,2"), "FOOTER_ROWS");
    TextFixture sales = new TextFixture("city varchar(9), sold int");
    assertThat(sales.rows("Oslo,1\nLyon,2\nTotal,3")).hasSize(3);
    assertThat(sales.context.warnings)
        .singleElement()
        .asString()
        .contains("line 3", "FOOTER_ROWS = 1");
    assertThat(people.with("FOOTER_ROWS", "2").rows("1,a\nTotal,1\n\nend\n\n", "x", "2,b\nx\ny"))
        .containsExactly("1/a", "2/b");
  }

  @Test
  void aStatedRowTerminatorIsTheOnlyOne() {
    assertThat(people.with("ROW_TERMINATOR", "0x0A").rows("1,a\rb\r\n2,c\n"))
        .containsExactly("1/a\rb", "2/c");
    assertThat(people.with("ROW_TERMINATOR", "\\r\\n").rows("1,a\nb\r\n2,c"))
        .containsExactly("1/a\nb", "2/c");
    assertFails(
        ErrorCode.BAD_FILE,
        () -> people.with("FIRST_ROW", "2").rows("id,name\n1,a\n"),
        "ROW_TERMINATOR");
  }

  @Test
  void anEscapeMakesTerminatorsOrdinaryButNeverAQuote() {
    assertThat(
            people
                .quoted()
                .with("ESCAPE_CHAR", "\\")
                .rows("1,a\\,b\\\\\n2,\\x\\\ny\n3,\"a\\\"\n4,z\\"))
        .containsExactly("1/a,b\\", "2/x\ny", "3/a", "4/z");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        ",|\"\"|-1234,5|-1234.50",
        ",|.|1.234.567,89|1234567.89",
        ",|\" \"|1\u00a0234,5|1234.50",
        ".|,|1,234.5|1234.50",
        ".|'|1'234|1234.00",
        ",|\"\"|1.5|",
        ",|.|1.5|",
        ",|.|0.123|",
        ".|,|1,23|",
        ".|,|1234,567|",
        ".|,|1.234,567|"
      })
  void numbersFollowTheDeclaredSeparators(
      String point, String thousands, String text, String value) {
    TextFixture table =
        new TextFixture("d decimal(9,2)")
            .with("FIELD_TERMINATOR", ";")
            .with("DECIMAL_SEPARATOR", point)
            .with("THOUSANDS_SEPARATOR", thousands);
    if (value == null) {
      assertFails(ErrorCode.REJECT_LIMIT_EXCEEDED, () -> table.rows(text), "declared separators");
    } else {
      assertThat(table.rows(text)).containsExactly(value);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "dmy,5/3/2024",
    "mdy,3-5-24",
    "ymd,24.3.5",
    "ydm,2024/5/3",
    "myd,3/2024/5",
    "DYM,5/24/3",
    "dmy,2024-03-05",
    "dmy,5 Mar 2024"
  })
  void datesFollowTheDeclaredOrder(String order, String text) {
    assertThat(
            new TextFixture("d date, t datetime2(0)")
                .with("DATE_FORMAT", order)
                .rows(text + "," + text + " 1:02 PM"))
        .containsExactly("2024-03-05/2024-03-05T13:02");
  }

  @Test
  void longFloatsReadAsCastReadsThemAndAreExactOnlyWhereInferenceAgrees() {
    Random random = new Random(5);
    ValueReader values = new ValueReader(TextFormat.of(OptionSyntax.COPY, Map.of()));
    int exact = 0;
    for (int round = 0; round < 5000; round++) {
      double number = random.nextGaussian() * Math.pow(10, random.nextInt(40) - 20);
      String text =
          String.format(
              Locale.ROOT,
              "%." + random.nextInt(19) + (random.nextBoolean() ? "e" : "f"),
              new BigDecimal(number));
      assertThat(LongFloats.read(text, false)).hasValue(Double.parseDouble(text));
      if (LongFloats.read(text, true).isPresent()) {
        exact++;
        assertThat(values.holds(DataType.FLOAT, text)).as(text).isTrue();
      }
    }
    assertThat(exact).isBetween(2000, 4800);
    assertThat(List.of("", "-", "01.5", "1.", "1e5", "1e+", "1e+999", "1.5f", "NaN", "0x1p3"))
        .allMatch(text -> LongFloats.read(text, false).isEmpty());
  }

  @Test
  void nullWordsAndSpacesAreAsDeclared() {
    assertThat(
            people
                .quoted()
                .with("NULL_VALUE", "-1")
                .with("TRIM_SPACES", "TRUE")
                .rows("-1, -1\n 1 , a \n2,\"-1\"\n3,\" b \""))
        .containsExactly("null/null", "1/a", "2/-1", "3/ b ");
  }

  @ParameterizedTest
  @CsvSource({
    "1252,windows-1252,é€",
    "ACP,windows-1252,é€",
    "28592,ISO-8859-2,łő",
    "850,IBM850,é",
    "932,MS932,表ソ",
    "936,GBK,汉",
    "37,IBM037,é",
    "1201,UTF-16BE,😀",
    "koi8-r,KOI8-R,жук",
    "UTF-32LE,UTF-32LE,😀"
  })
  void readsAnyDeclaredEncoding(String declared, String charset, String name) {
    assertThat(
            people
                .with("ENCODING", declared)
                .rows(("1," + name + "\n2,b").getBytes(Charset.forName(charset))))
        .containsExactly("1/" + name, "2/b");
  }

  @Test
  void aFileThatIsNotInTheDeclaredEncodingIsRefused() {
    people.with("ENCODING", "1252");
    assertFails(ErrorCode.BAD_FILE, () -> people.rows("\uFEFF1,é"), "UTF-8", "ENCODING");
    assertFails(
        ErrorCode.BAD_FILE,
        () -> people.rows(new byte[] {'1', ',', (byte) 0x81}),
        "windows-1252",
        "ENCODING");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Snappy", "DefaultCodec"})
  void readsHadoopsCodecsAndNoticesACutFile(String codec) throws IOException {
    SnappyCodec snappy = new SnappyCodec();
    snappy.setConf(new Configuration(false));
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream output =
        codec.equals("Snappy")
            ? snappy.createOutputStream(packed)
            : new DeflaterOutputStream(packed)) {
      output.write("1,abcdefghi\n".repeat(40_000).getBytes(UTF_8));
    }
    byte[] bytes = packed.toByteArray();
    assertThat(people.with("DATA_COMPRESSION", codec).rows(bytes))
        .hasSize(40_000)
        .containsOnly("1/abcdefghi");
    assertFails(
        ErrorCode.BAD_FILE,
        () -> people.rows(Arrays.copyOf(bytes, bytes.length - 9)),
        "incomplete");
  }

  @Test
  void aRejectedRowIsHandedOverAsTheFileHasIt() {
    people
        .quoted()
        .allowing(new RejectPolicy.Value(1))
        .rows("1,\"a\nb\"\r\n\"x\"\"\",\"c\"\"\"\r\n");
    assertThat(people.context.rejectedRows)
        .containsExactly(
            new RejectedRow(
                "t", "f0", 3, "id", "x\"", "Cannot convert 'x\"' to int.", "\"x\"\"\",\"c\"\"\""));
  }

  @Test
  void readersShareOneFileAndKeepItsLineNumbers() {
    StringBuilder text = new StringBuilder();
    for (int id = 0; id < 100_000; id++) {
      text.append(id % 1000 == 999 ? "x" : id).append(",\"a\r\n1,b\"\n");
    }
    Scan scan = people.quoted().allowing(new RejectPolicy.Value(100)).scan(text.toString());
    assertThat(scan.parallelism()).isGreaterThan(1);
    Scan.Pass pass = scan.start(List.of(0));
    List<RowReader> readers = Stream.generate(pass::newReader).limit(3).toList();
    Set<Long> ids = ConcurrentHashMap.newKeySet();
    Predicate<RowReader> readBatch =
        reader -> {
          RowBatch batch = Tables.batch(scan, List.of(0));
          boolean more = reader.read(batch);
          IntStream.range(0, batch.size())
              .forEach(row -> assertThat(ids.add(batch.column(0).getLong(row))).isTrue());
          return more;
        };
    assertThat(readers).allMatch(readBatch);
    readers.stream()
        .map(
            reader ->
                CompletableFuture.runAsync(
                    () -> {
                      try (reader) {
                        Stream.generate(() -> reader).takeWhile(readBatch).forEach(same -> {});
                      }
                    }))
        .toList()
        .forEach(CompletableFuture::join);
    assertThat(ids).hasSize(99_900);
    assertThat(people.context.rejectedRows.stream().map(RejectedRow::line))
        .containsExactlyInAnyOrderElementsOf(
            LongStream.rangeClosed(1, 100).mapToObj(n -> 2000 * n - 1).toList());
  }
}
