package dev.sluice.sqltests.acceleration;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A random table of CSV or JSON, and files for it with extreme, missing and bad values. */
final class DirtyTable {
  /** A type, and text that converts to it. */
  record Kind(String type, List<String> values) {
    Kind(String type, String values) {
      this(type, List.of(values.split(";")));
    }
  }

  static final List<Kind> KINDS =
      List.of(
          new Kind("bit", "0;1;true"),
          new Kind("tinyint", "0;255;128"),
          new Kind("smallint", "-32768;32767;1"),
          new Kind("int", "-2147483648;2147483647;0"),
          new Kind("bigint", "-9223372036854775808;9223372036854775807;7"),
          new Kind("decimal(3,1)", "-99.9;99.9;0.05"),
          new Kind("decimal(9,2)", "-9999999.99;1.005"),
          new Kind("decimal(18,18)", "-0.999999999999999999;0.000000000000000001"),
          new Kind("decimal(38,10)", "-9999999999999999999999999999.9999999999;-0.1;1844674407.5"),
          new Kind("smallmoney", "-214748.3648;214748.3647"),
          new Kind("money", "-922337203685477.5808;922337203685477.5807;1.5"),
          new Kind("real", "3.4e38;-1.1;0.1"),
          new Kind("float", "1.7e308;-2.3e-308;0.1"),
          new Kind("date", "0001-01-01;9999-12-31;1969-12-31"),
          new Kind("time", "00:00:00;23:59:59.999999"),
          new Kind("smalldatetime", "1900-01-01 00:00;2079-06-06 23:59"),
          new Kind("datetime", "1753-01-01 00:00:00.003;9999-12-31 23:59:59.997"),
          new Kind("datetime2", "0001-01-01 00:00:00.000001;9999-12-31 23:59:59.999999"),
          new Kind(
              "datetimeoffset", "0001-01-02 00:00:00 +14:00;9999-12-30 23:59:59.999999 -13:59"),
          new Kind(
              "uniqueidentifier",
              "00000000-0000-0000-0000-000000000001;F123E567-E89B-12D3-A456-426614174000"),
          new Kind("char(3)", "a;é b;ab "),
          new Kind("varchar(4)", "abcd;A ;日本"),
          new Kind("nvarchar(max)", "😀;a text that is longer than twelve bytes"),
          new Kind("binary(4)", "a;abcd"),
          new Kind("varbinary(8)", "é;abcdefgh"));

  private final Random random;
  private final List<Kind> kinds;
  private final boolean json;

  DirtyTable(Random random) {
    this.random = random;
    List<Kind> shuffled = new ArrayList<>(KINDS);
    Collections.shuffle(shuffled, random);
    kinds = shuffled.subList(0, random.nextInt(2, 6));
    json = random.nextInt(3) == 0;
  }

  static String columns(List<Kind> kinds) {
    return IntStream.range(0, kinds.size())
        .mapToObj(i -> "c" + i + " " + kinds.get(i).type())
        .collect(joining(", "));
  }

  String create(String name) {
    List<String> limits =
        List.of(
            "REJECT_VALUE = 1000",
            "REJECT_VALUE = 1000",
            "REJECT_VALUE = 4",
            "REJECT_TYPE = PERCENTAGE, REJECT_VALUE = 25, REJECT_SAMPLE_VALUE = 7");
    return "CREATE EXTERNAL TABLE %s (%s, part int) WITH (LOCATION = '%1$s', DATA_SOURCE = lake, FILE_FORMAT = %s, %s)"
        .formatted(name, columns(kinds), json ? "json" : "csv", pick(limits));
  }

  String query(String name) {
    String column = "c" + random.nextInt(kinds.size());
    return pick(List.of(
            "SELECT * FROM %1$s",
            "SELECT %2$s, part FROM %1$s",
            "SELECT t.filename(), %2$s FROM %1$s t",
            "SELECT COUNT(*) FROM %1$s",
            "SELECT COUNT(*) FROM %1$s WHERE 1 = 0",
            "SELECT %2$s FROM %1$s WHERE part = 1",
            "SELECT COUNT(*) FROM %1$s WHERE %2$s IS NULL",
            "SELECT COUNT(*) FROM %1$s a JOIN %1$s b ON a.%2$s = b.%2$s"))
        .formatted(name, column);
  }

  String file() {
    int dirt = pick(List.of(0, 0, 2, 10));
    int width = kinds.size() - (random.nextInt(6) == 0 ? 1 : 0);
    return IntStream.range(0, random.nextInt(30))
        .mapToObj(row -> row(width, dirt) + "\n")
        .collect(joining());
  }

  private String row(int width, int dirt) {
    List<String> fields = new ArrayList<>();
    for (int i = 0; i < width; i++) {
      String value =
          random.nextInt(100) < dirt
              ? pick(List.of("not a value", "05/03/2024"))
              : random.nextInt(6) == 0 ? "" : pick(kinds.get(i).values());
      fields.add(
          json ? "\"c%s\":%s".formatted(i, value.isEmpty() ? null : '"' + value + '"') : value);
    }
    String row = String.join(",", fields) + (random.nextInt(100) < dirt ? ",x" : "");
    return json ? "{" + row + "}" : row;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
