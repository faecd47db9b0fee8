package dev.sluice.conformance.acceleration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;

/** Kinds of file, named as FORMAT_TYPE names them. A file's size follows from its count of rows. */
enum Format {
  DELIMITEDTEXT("csv"),
  JSON("json"),
  PARQUET("parquet");

  private static final MessageType SCHEMA =
      MessageTypeParser.parseMessageType("message row { required int64 id; }");

  final String extension;

  Format(String extension) {
    this.extension = extension;
  }

  byte[] encode(List<Row> rows, Path scratch) throws IOException {
    return switch (this) {
      case DELIMITEDTEXT -> lines(rows, row -> row.isBad() ? "xx" : String.valueOf(row.id()));
      case JSON ->
          lines(rows, row -> "{\"id\":" + (row.isBad() ? "\"xx\"" : "  " + row.id()) + "}");
      case PARQUET -> parquet(rows, scratch.resolve("next.parquet"));
    };
  }

  private static byte[] lines(List<Row> rows, Function<Row, String> line) {
    return rows.stream().map(line).collect(joining("\n", "", "\n")).getBytes(UTF_8);
  }

  private static byte[] parquet(List<Row> rows, Path file) throws IOException {
    Files.deleteIfExists(file);
    try (ParquetWriter<Group> writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file))
            .withType(SCHEMA)
            .withDictionaryEncoding(false)
            .withPageWriteChecksumEnabled(false)
            .build()) {
      for (Row row : rows) {
        writer.write(new SimpleGroup(SCHEMA).append("id", (long) row.id()));
      }
    }
    return Files.readAllBytes(file);
  }
}
