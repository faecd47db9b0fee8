package dev.sluice.sqltests.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.SignedBytes;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.apache.parquet.io.api.Binary;

/** Partitioned files whose small row groups hold values at the edges of what statistics can say. */
final class AwkwardFiles {
  private static final int ROWS_IN_GROUP = 4;
  private static final int GROUPS = 8;

  /**
   * A column of the files.
   *
   * @param values in ascending order, as text that SQL takes for a constant
   */
  record Field(
      String name,
      String stored,
      List<String> declared,
      List<String> values,
      BiConsumer<Group, String> write) {}

  private static final List<String> TEXTS =
      List.of(
          "''",
          "' '",
          "'A'",
          "'B'",
          "'a'",
          "'a\t'",
          "'a '",
          "'a  b'",
          "'aaaaaab'",
          "'aaaaaac'",
          "'ab'",
          "'b'",
          "'zé'",
          "'é'",
          "'ééééé'",
          "'\uFFFD'",
          "'😀'");
  private static final List<String> MOMENTS =
      Stream.of(
              "1969-12-31 23:59:59.999",
              "1970-01-01 00:00:00",
              "2024-01-01 23:59:29.998",
              "2024-01-01 23:59:30",
              "2024-01-01 23:59:59.4",
              "2024-01-01 23:59:59.999",
              "2024-01-01 23:59:59.9999996",
              "2024-01-02 00:00:00",
              "2024-01-02 00:00:00.000001",
              "2024-01-02 00:00:00.002",
              "2024-01-02 00:00:01",
              "2024-01-03 12:00:00")
          .map(moment -> "'" + moment + "'")
          .toList();
  private static final List<String> TIMESTAMPS =
      List.of("datetime2", "datetime2(0)", "datetime", "smalldatetime", "date", "datetimeoffset");
  private static final List<String> DECIMALS =
      List.of(
          "-300.555",
          "-1.005",
          "-0.004",
          "0",
          "0.004",
          "0.005",
          "1",
          "1.004",
          "1.01",
          "1.28",
          "2.5",
          "300.555");

  static final List<Field> FIELDS =
      List.of(
          new Field(
              "i",
              "int32 i",
              List.of("int", "bigint", "bit", "real", "decimal(12,2)"),
              List.of(
                  "-2147483648",
                  "-5",
                  "-1",
                  "0",
                  "1",
                  "2",
                  "7",
                  "16777216",
                  "16777217",
                  "16777219",
                  "2147483647"),
              (row, value) -> row.append("i", Integer.parseInt(value))),
          new Field(
              "u",
              "int32 u (INTEGER(32,false))",
              List.of("bigint", "float"),
              List.of("0", "1", "5", "2147483647", "2147483648", "4294967290", "4294967295"),
              (row, value) -> row.append("u", Integer.parseUnsignedInt(value))),
          new Field(
              "w",
              "int64 w (INTEGER(64,false))",
              List.of("decimal(20,0)"),
              List.of(
                  "0", "3", "9223372036854775807", "9223372036854775808", "18446744073709551615"),
              (row, value) -> row.append("w", Long.parseUnsignedLong(value))),
          new Field(
              "f",
              "double f",
              List.of("float", "real"),
              List.of(
                  "-1e10",
                  "-0.1e0",
                  "-0e0",
                  "0e0",
                  "0.1e0",
                  "0.10000000149011612e0",
                  "1e0",
                  "2.5e0",
                  "1e10"),
              (row, value) ->
                  row.append("f", value.equals("1e0") ? Double.NaN : Double.parseDouble(value))),
          new Field(
              "d",
              "int64 d (DECIMAL(12,3))",
              List.of("decimal(12,3)", "decimal(12,2)", "money", "float"),
              DECIMALS,
              (row, value) ->
                  row.append("d", new BigDecimal(value).movePointRight(3).longValueExact())),
          new Field(
              "e",
              "fixed_len_byte_array(4) e (DECIMAL(9,3))",
              List.of("decimal(9,3)", "decimal(9,1)"),
              DECIMALS,
              (row, value) ->
                  row.append(
                      "e",
                      Binary.fromConstantByteArray(
                          ByteBuffer.allocate(4)
                              .putInt(new BigDecimal(value).movePointRight(3).intValueExact())
                              .array()))),
          new Field(
              "s",
              "binary s (STRING)",
              List.of(
                  "nvarchar(20)",
                  "nchar(20)",
                  "nvarchar(20) COLLATE Latin1_General_CI_AI",
                  "varchar(20)"),
              TEXTS,
              (row, value) -> row.append("s", unquoted(value))),
          new Field(
              "b",
              "binary b",
              List.of("varchar(20)", "nchar(20)"),
              TEXTS,
              (row, value) -> row.append("b", unquoted(value))),
          new Field(
              "ms",
              "int64 ms (TIMESTAMP(MILLIS,true))",
              TIMESTAMPS,
              MOMENTS,
              (row, value) -> row.append("ms", Math.floorDiv(nanos(value), 1_000_000))),
          new Field(
              "ns",
              "int64 ns (TIMESTAMP(NANOS,false))",
              TIMESTAMPS,
              MOMENTS,
              (row, value) -> row.append("ns", nanos(value))),
          new Field(
              "day",
              "int32 day (DATE)",
              List.of("date", "datetime2", "datetime"),
              List.of(
                  "'1969-12-31'", "'1970-01-01'", "'2024-01-01'", "'2024-01-02'", "'2024-01-03'"),
              (row, value) ->
                  row.append("day", (int) LocalDate.parse(unquoted(value)).toEpochDay())));

  /** The keys of the folders. */
  static final List<Field> KEYS =
      List.of(
          new Field(
              "y",
              "",
              List.of("int", "varchar(4)"),
              List.of("'1'", "'02'", "'10'", "2"),
              (row, value) -> {}),
          new Field(
              "r",
              "",
              List.of("varchar(4)", "char(4)", "varchar(4) COLLATE Latin1_General_CI_AS"),
              List.of("'eu'", "'EU'", "'eu '", "'us'"),
              (row, value) -> {}));

  private static final List<String> FOLDERS =
      List.of(
          "y=1/r=eu",
          "y=1/r=EU",
          "y=02/r=eu%20",
          "y=10/r=us",
          "y=__HIVE_DEFAULT_PARTITION__/r=us",
          "y=10");

  private AwkwardFiles() {}

  static void write(TwoLakes lakes, String table, Random random) throws IOException {
    for (int file = 0; file < FOLDERS.size(); file++) {
      Path path = lakes.file(table + "/" + FOLDERS.get(file) + "/f");
      // One file lacks a column, one has old statistics and one has none.
      List<Field> fields = FIELDS.subList(file == 0 ? 1 : 0, FIELDS.size());
      List<List<String>> texts = writeFile(path, fields, file * 100, random);
      int version = file;
      JavaWriter.changeFooter(
          path,
          footer -> {
            // Only larger blobs are sliced.
            footer.addToKey_value_metadata(new KeyValue("padding").setValue(" ".repeat(10_000)));
            if (version == 1) {
              makeOld(footer, texts);
            } else if (version == 2) {
              footer
                  .getRow_groups()
                  .get(1)
                  .getColumns()
                  .forEach(chunk -> chunk.getMeta_data().unsetStatistics());
            }
          });
    }
  }

  /** Returns the values of column s, by row group. */
  private static List<List<String>> writeFile(
      Path path, List<Field> fields, int firstId, Random random) throws IOException {
    int[] starts = new int[fields.size()];
    List<List<String>> texts = new ArrayList<>();
    JavaWriter.write(
        path,
        fields.stream()
            .map(field -> "optional " + field.stored() + ";")
            .collect(Collectors.joining(" ", "required int32 id; ", "")),
        builder -> {
          fields.forEach(field -> builder.withBloomFilterNDV(field.name(), ROWS_IN_GROUP));
          return builder
              .withRowGroupRowCountLimit(ROWS_IN_GROUP)
              .withStatisticsTruncateLength(5)
              .withDictionaryEncoding(false);
        },
        GROUPS * ROWS_IN_GROUP,
        (row, i) -> {
          if (i % ROWS_IN_GROUP == 0) {
            Arrays.setAll(
                starts, field -> random.nextInt(fields.get(field).values().size() + 3) - 2);
            texts.add(new ArrayList<>());
          }
          row.append("id", firstId + i);
          for (int f = 0; f < fields.size(); f++) {
            Field field = fields.get(f);
            int at = starts[f] + random.nextInt(3);
            if (at >= 0 && at < field.values().size()) {
              field.write().accept(row, field.values().get(at));
              if (field.name().equals("s")) {
                texts.get(texts.size() - 1).add(unquoted(field.values().get(at)));
              }
            }
          }
        });
    return texts;
  }

  /** Early writers compared text as signed bytes, and unsigned numbers as signed ones. */
  private static void makeOld(FileMetaData footer, List<List<String>> texts) {
    footer.unsetColumn_orders();
    footer.setCreated_by(
        "parquet-mr version 1.8.1 (build 4aba4dae7bb0d4edbcf7923ae1339f28fd3f7fcf)");
    for (int group = 0; group < texts.size(); group++) {
      List<byte[]> sorted =
          texts.get(group).stream()
              .map(text -> text.getBytes(UTF_8))
              .sorted(SignedBytes.lexicographicalComparator())
              .toList();
      for (ColumnChunk chunk : footer.getRow_groups().get(group).getColumns()) {
        Statistics current = chunk.getMeta_data().getStatistics();
        Statistics old = new Statistics().setNull_count(current.getNull_count());
        String name = chunk.getMeta_data().getPath_in_schema().get(0);
        if (name.equals("s") && !sorted.isEmpty()) {
          old.setMin(sorted.get(0)).setMax(sorted.get(sorted.size() - 1));
        } else if (List.of("u", "w").contains(name) && current.isSetMin_value()) {
          byte[] min = current.getMin_value();
          byte[] max = current.getMax_value();
          boolean wraps = min[min.length - 1] >= 0 && max[max.length - 1] < 0;
          old.setMin(wraps ? max : min).setMax(wraps ? min : max);
        } else if (current.isSetMin() && chunk.getMeta_data().getType() != Type.BYTE_ARRAY) {
          old.setMin(current.getMin()).setMax(current.getMax());
        }
        chunk.getMeta_data().setStatistics(old);
      }
    }
  }

  private static String unquoted(String literal) {
    return literal.substring(1, literal.length() - 1);
  }

  private static long nanos(String literal) {
    return ChronoUnit.NANOS.between(
        LocalDate.EPOCH.atStartOfDay(), LocalDateTime.parse(unquoted(literal).replace(' ', 'T')));
  }
}
