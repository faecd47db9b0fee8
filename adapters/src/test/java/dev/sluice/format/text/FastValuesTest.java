package dev.sluice.format.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.scan.ColumnVector;
import dev.sluice.scan.FastValues;
import dev.sluice.testing.Tables;
import dev.sluice.type.DataType;
import dev.sluice.type.TextConverter;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FastValuesTest {
  private static final List<String> SEEDS =
      List.of(
          "0",
          "1",
          "255",
          "-32768",
          "2147483647",
          "-12.50",
          "0.001",
          "214748.3647",
          "99.99000",
          "123456789012345678",
          "922337203685477.5807",
          "2024-02-29",
          "1900-02-28",
          "1753-01-01",
          "0001-12-31T23:59:59",
          "9999-12-31 23:59:59.990",
          "2000-03-01 00:00:00.123456");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "bit",
        "tinyint",
        "smallint",
        "int",
        "bigint",
        "smallmoney",
        "money",
        "decimal(4,2)",
        "decimal(18,0)",
        "decimal(38,10)",
        "decimal(3,3)",
        "float",
        "date",
        "datetime",
        "datetime2",
        "datetime2(2)"
      })
  void agreesWithTextConverterWheneverItAccepts(String typeName) {
    DataType type = Tables.type(typeName);
    ColumnVector vector = new ColumnVector(type);
    Random random = new Random(1);
    String alphabet = "00112345678999-.:/ T";
    int accepted = 0;
    for (int i = 0; i < 20_000; i++) {
      StringBuilder text = new StringBuilder(SEEDS.get(random.nextInt(SEEDS.size())));
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(
            at, at + random.nextInt(3), "" + alphabet.charAt(random.nextInt(alphabet.length())));
      }
      // Digits are read a word at a time where the array goes on, and must not take what follows.
      byte[] bytes = ("7" + text + "7".repeat(random.nextInt(10))).getBytes(UTF_8);
      if (FastValues.read(bytes, 1, 1 + text.length(), vector, 0)) {
        accepted++;
        assertThat(vector.get(0))
            .as("%s", text)
            .isEqualTo(TextConverter.convert(text.toString(), type));
      }
    }
    assertThat(accepted).isGreaterThan(300);
  }
}
