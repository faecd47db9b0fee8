package dev.sluice.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.roaringbitmap.RoaringBitmap;

/**
 * Writes a Delta table in a local folder. {@link #create} makes a simple one, with {@link #append}
 * and {@link #remove}; for any other, {@link #commit} takes actions as JSON.
 */
public final class DeltaFixture {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int PORTABLE_BITMAPS = 1681511377;
  private static final MessageType FILE =
      MessageTypeParser.parseMessageType("message row { optional int64 id; }");

  private final Path folder;
  private long next;

  /** A table without a commit yet. */
  public DeltaFixture(Path folder) {
    this.folder = folder;
  }

  /** Version 0 of an empty table {@code (id bigint, part varchar)}, partitioned by part. */
  public static DeltaFixture create(Path folder) throws IOException {
    DeltaFixture table = new DeltaFixture(folder);
    table.commit(protocol(), metadata(fields("id long, part string"), Map.of(), "part"));
    return table;
  }

  /** Commits a file of these ids, and returns its path in the table. */
  public String append(String part, long... ids) throws IOException {
    String path = "part=" + part + "/" + UUID.randomUUID() + ".parquet";
    Files.createDirectories(folder.resolve(path).getParent());
    try (ParquetWriter<Group> file =
        ExampleParquetWriter.builder(new LocalOutputFile(folder.resolve(path)))
            .withType(FILE)
            .build()) {
      for (long id : ids) {
        file.write(new SimpleGroup(FILE).append("id", id));
      }
    }
    ObjectNode statistics = JSON.createObjectNode().put("numRecords", ids.length);
    LongStream.of(ids).min().ifPresent(min -> statistics.putObject("minValues").put("id", min));
    LongStream.of(ids).max().ifPresent(max -> statistics.putObject("maxValues").put("id", max));
    commit(add(path, Map.of("part", part), statistics.toString()));
    return path;
  }

  /** Commits the removal of a file, which stays in the folder. */
  public void remove(String path) throws IOException {
    ObjectNode action = JSON.createObjectNode();
    action.putObject("remove").put("path", path).put("dataChange", true);
    commit(action.toString());
  }

  /** Writes the next version, and returns its file. */
  public Path commit(String... actions) throws IOException {
    Path log = Files.createDirectories(folder.resolve("_delta_log"));
    Path written = Files.write(log.resolve(".next"), List.of(actions));
    return Files.move(written, log.resolve(String.format(Locale.ROOT, "%020d.json", next++)));
  }

  /** An action that adds a file. */
  public static String add(String uri, Map<String, String> partition, String statistics) {
    ObjectNode action = JSON.createObjectNode();
    action
        .putObject("add")
        .put("path", uri)
        .put("size", 1)
        .put("modificationTime", 0)
        .put("dataChange", true)
        .put("stats", statistics)
        .set("partitionValues", JSON.valueToTree(partition));
    return action.toString();
  }

  /** An {@link #add} action with an inline deletion vector of these positions. */
  public static String deleting(String add, int... rows) throws IOException {
    RoaringBitmap bitmap = RoaringBitmap.bitmapOf(rows);
    ByteBuffer bytes =
        ByteBuffer.allocate(16 + bitmap.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
    bitmap.serialize(bytes.putInt(PORTABLE_BITMAPS).putLong(1).putInt(0));
    JsonNode action = JSON.readTree(add);
    action
        .withObjectProperty("add")
        .putObject("deletionVector")
        .put("storageType", "i")
        .put("pathOrInlineDv", Base85Codec.encodeBytes(bytes.array()))
        .put("sizeInBytes", bytes.capacity())
        .put("cardinality", bitmap.getCardinality());
    return action.toString();
  }

  /** The action that asks these features of readers. */
  public static String protocol(String... features) {
    ObjectNode action = JSON.createObjectNode();
    ObjectNode protocol =
        action.putObject("protocol").put("minReaderVersion", 3).put("minWriterVersion", 7);
    Stream.of("readerFeatures", "writerFeatures")
        .forEach(list -> protocol.set(list, JSON.valueToTree(features)));
    return action.toString();
  }

  /** The action that sets the schema, from a JSON array of fields. */
  public static String metadata(
      String fields, Map<String, String> properties, String... partitionColumns) {
    ObjectNode action = JSON.createObjectNode();
    ObjectNode metadata =
        action
            .putObject("metaData")
            .put("id", "fixture")
            .put("schemaString", "{\"type\":\"struct\",\"fields\":" + fields + "}");
    metadata.putObject("format").put("provider", "parquet").putObject("options");
    metadata.set("partitionColumns", JSON.valueToTree(partitionColumns));
    metadata.set("configuration", JSON.valueToTree(properties));
    return action.toString();
  }

  /** The JSON for columns such as {@code id long, price decimal(9,2)}. */
  public static String fields(String columns) {
    ArrayNode fields = JSON.createArrayNode();
    for (String column : Splitter.on(", ").split(columns)) {
      List<String> words = Splitter.on(' ').splitToList(column);
      fields
          .addObject()
          .put("name", words.get(0))
          .put("type", words.get(1))
          .put("nullable", true)
          .putObject("metadata");
    }
    return fields.toString();
  }
}
