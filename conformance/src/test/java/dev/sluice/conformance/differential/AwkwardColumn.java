package dev.sluice.conformance.differential;

import com.google.common.base.Splitter;
import dev.sluice.database.Product;
import dev.sluice.testing.Sql;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The columns that every table has after its key, and the values that they hold besides NULL. */
enum AwkwardColumn {
  K(Family.NUMBER, "int", "0|1|2|3|5|7|-1|-7"),
  SMALL(Family.NUMBER, "smallint", "0|1|2|-3|10|255|32767|-32768"),
  N(Family.NUMBER, "int", "0|1|-1|7|15|-25|16777217|2147483647|-2147483648"),
  BIG(
      Family.NUMBER,
      "bigint",
      "0|1|-2|7|2147483648|9007199254740992|9007199254740993|9223372036854775807"
          + "|-9223372036854775808"),
  PRICE(
      Family.NUMBER, "decimal(9,2)", "0|1|0.01|0.1|0.2|0.3|0.5|-0.5|1.5|2.5|-2.5|3|19.99|-999.95"),
  RATE(Family.NUMBER, "decimal(12,4)", "0|1|0.0001|-0.005|0.3333|1.005|2.5|7|99999999.9999"),
  WIDE(
      Family.NUMBER,
      "decimal(38,10)",
      "0|1|0.0000000001|-2.5|10|9007199254740993|1234567890123456789.0123456789"
          + "|9999999999999999999999999999.9999999999|-9999999999999999999999999999.9999999999"),
  /** Sums of these are exact, so the order of adding does not show. */
  F(Family.NUMBER, "float", "0|1|0.5|-0.5|1.5|2.5|-2.25|0.125|7|1024"),
  FAR_F(
      Family.NUMBER,
      "float",
      "0|1|0.1|3.0000000000000004e-1|-1e-300|9007199254740992|1e22|1.7976931348623157e308|-1e308"),
  FLAG(Family.BIT, "bit", "0|1"),
  C(Family.TEXT, "char(4)", "|a|A|a | a|ab|abcd|é|%|'|\\"),
  S(
      Family.TEXT,
      "varchar(20)",
      "| |a|A|a |a  | a|a\t|b|B|ab|aB|a b|abc|Z|'|it's|\"|\\|a\\|\\%|%|a%|_|a_c|[a]|!|?|*|12|é|😀"),
  U(
      Family.TEXT,
      "nvarchar(20)",
      "|a|A|a |á|Á|e|é|É|e\u0301|ß|ss|ı|I|i|İ|Σ|ς|中|～|😀|😁|a😀b|a\nb|\\'"),
  BORN(
      Family.TEMPORAL,
      "date",
      "1969-12-31|1970-01-01|2000-02-29|2021-01-03|2023-12-31|2024-01-01|2024-01-31|2024-02-29"
          + "|2024-03-10"),
  FAR_BORN(
      Family.TEMPORAL,
      "date",
      "0001-01-01|0099-12-31|0999-06-15|1582-10-10|1752-09-05|1900-02-28|2024-01-01|9999-12-31"),
  /** 02:30 on 10 March 2024 never happened in the zone in which tests run. */
  SEEN(
      Family.TEMPORAL,
      "datetime2(6)",
      "1969-12-31 23:59:59.999999|1970-01-01 00:00:00|2023-12-31 23:59:59.5|2024-01-01 00:00:00"
          + "|2024-01-01 00:00:00.000001|2024-02-29 12:34:56.789|2024-03-10 02:30:00"),
  FAR_SEEN(
      Family.TEMPORAL,
      "datetime2(6)",
      "0001-01-01 00:00:00|1582-10-10 10:10:10.1|2024-01-01 00:00:00|2038-01-19 03:14:08"
          + "|9999-12-31 23:59:59.999999");

  private final Family family;
  private final String type;
  private final String values;

  AwkwardColumn(Family family, String type, String values) {
    this.family = family;
    this.type = type;
    this.values = values;
  }

  static List<AwkwardColumn> of(Family family) {
    return Arrays.stream(values()).filter(column -> column.family == family).toList();
  }

  Family family() {
    return family;
  }

  /** In T-SQL. */
  String type() {
    return type;
  }

  /** In a source. DuckDB, which writes the Parquet files, takes PostgreSQL's names. */
  String type(Product product) {
    return switch (type) {
      case "float" -> "double precision";
      case "bit" -> product == Product.MARIADB ? "bit(1)" : "boolean";
      case "nvarchar(20)" -> "varchar(20)";
      case "datetime2(6)" -> product == Product.MARIADB ? "datetime(6)" : "timestamp(6)";
      // SQLite would round these to a double.
      case "decimal(38,10)" -> product == Product.SQLITE ? "text" : type;
      default -> type;
    };
  }

  List<String> samples() {
    return Splitter.on('|').splitToList(values);
  }

  /** A sample as the source's INSERT takes it. */
  String inserted(String sample, Product product) {
    String value = family == Family.BIT ? String.valueOf(sample.equals("1")) : Sql.literal(sample);
    return product == Product.TRINO ? "CAST(" + value + " AS " + type(product) + ")" : value;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
