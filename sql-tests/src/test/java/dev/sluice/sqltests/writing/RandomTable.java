package dev.sluice.sqltests.writing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Sql;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.parquet.avro.AvroParquetReader;
import org.apache.parquet.avro.AvroWriteSupport;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetReader;
import org.apache.parquet.io.LocalInputFile;
import org.jspecify.annotations.Nullable;

/** A local table of drawn rows, with the columns id, c0, c1 and so on. */
record RandomTable(String name, List<RandomColumn> columns, List<List<@Nullable Object>> rows) {
  static RandomTable create(
      Connection connection, String name, List<RandomColumn> columns, int count, Random random)
      throws SQLException {
    Sql.execute(
        connection,
        IntStream.range(0, columns.size())
            .mapToObj(i -> "c" + i + " " + columns.get(i).type())
            .collect(
                Collectors.joining(", ", "CREATE TABLE " + name + " (id int NOT NULL, ", ")")));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    try (PreparedStatement insert =
        connection.prepareStatement(
            "INSERT INTO " + name + " VALUES (?" + ", ?".repeat(columns.size()) + ")")) {
      for (int id = 0; id < count; id++) {
        List<@Nullable Object> row = new ArrayList<>();
        insert.setInt(1, id);
        for (RandomColumn column : columns) {
          Object value = random.nextInt(8) == 0 ? null : column.draw().apply(random);
          row.add(value);
          insert.setObject(
              row.size() + 1, value instanceof ByteBuffer bytes ? bytes.array() : value);
        }
        rows.add(row);
        insert.addBatch();
      }
      insert.executeBatch();
    }
    return new RandomTable(name, columns, rows);
  }

  /** Fails unless the table of that name holds just the drawn rows. */
  void assertSameAs(Connection connection, String copy) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery("SELECT * FROM " + copy + " ORDER BY id")) {
      for (List<@Nullable Object> row : rows) {
        assertThat(result.next()).as(copy).isTrue();
        for (int i = 0; i < row.size(); i++) {
          Object drawn = row.get(i);
          Object read = result.getObject(i + 2);
          if (drawn != null && read != null) {
            read =
                read instanceof byte[] bytes
                    ? ByteBuffer.wrap(bytes)
                    : result.getObject(i + 2, drawn.getClass());
          }
          assertThat(read)
              .as("%s, row %s, %s", copy, result.getInt(1), columns.get(i).type())
              .isEqualTo(drawn);
        }
      }
      assertThat(result.next()).as(copy).isFalse();
    }
  }

  /** Fails unless parquet-avro finds just the drawn rows in the files, in the expected types. */
  void assertSameAs(List<Path> files) throws IOException {
    Map<Integer, List<@Nullable Object>> read = new TreeMap<>();
    for (Path file : files) {
      try (ParquetFileReader footer = ParquetFileReader.open(new LocalInputFile(file))) {
        assertThat(
                footer.getFileMetaData().getSchema().getColumns().stream()
                    .skip(1)
                    .map(ColumnDescriptor::getPrimitiveType))
            .extracting(type -> type.getPrimitiveTypeName() + " " + type.getLogicalTypeAnnotation())
            .isEqualTo(columns.stream().map(RandomColumn::stored).toList());
      }
      try (ParquetReader<GenericRecord> reader =
          AvroParquetReader.<GenericRecord>builder(new LocalInputFile(file))
              .withDataModel(new GenericData())
              .set(AvroWriteSupport.WRITE_PARQUET_UUID, "true")
              .build()) {
        for (GenericRecord record = reader.read(); record != null; record = reader.read()) {
          List<@Nullable Object> row = new ArrayList<>();
          for (RandomColumn column : columns) {
            Object value = record.get("c" + row.size());
            row.add(value == null ? null : column.fromAvro().apply(value));
          }
          assertThat(read.put((Integer) record.get("id"), row)).isNull();
        }
      }
    }
    assertThat(read.values()).containsExactlyElementsOf(rows);
  }
}
