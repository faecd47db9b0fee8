package dev.sluice.lake;

import static dev.sluice.testing.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.format.parquet.StoredColumn;
import dev.sluice.format.text.RejectPolicy;
import dev.sluice.need.Need;
import dev.sluice.store.StoreCredential;
import dev.sluice.store.StoreLocation;
import dev.sluice.testing.Azurite;
import dev.sluice.testing.Prerequisites;
import dev.sluice.testing.Tables;
import dev.sluice.type.Column;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.NanoSeconds;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.junit.jupiter.api.Test;

class ParquetTableTest extends LakeFixture {
  private static final FileEncoding PARQUET = new FileEncoding.Parquet();
  private static final SchemaElement ID = column("ID", Type.INT32);
  private static final SchemaElement PRICE = column("price", Type.DOUBLE);

  private static SchemaElement column(String name, Type type) {
    return new SchemaElement(name).setType(type);
  }

  /** A file that is all footer, and claims seven rows. */
  private static byte[] parquet(SchemaElement... elements) throws IOException {
    List<SchemaElement> schema = new ArrayList<>(List.of(new SchemaElement("root")));
    schema.addAll(List.of(elements));
    ByteArrayOutputStream footer = new ByteArrayOutputStream();
    List<ColumnChunk> chunks =
        schema.stream().filter(SchemaElement::isSetType).map(leaf -> new ColumnChunk(0)).toList();
    Util.writeFileMetaData(
        new FileMetaData(1, schema, 0, List.of(new RowGroup(chunks, 0, 7))), footer);
    byte[] magic = "PAR1".getBytes(UTF_8);
    return ByteBuffer.allocate(footer.size() + 12)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(magic)
        .put(footer.toByteArray())
        .putInt(footer.size())
        .put(magic)
        .array();
  }

  private List<FileGroup> groups(boolean hadoop, String columns) {
    return pin(hadoop, columns).groups(Need.everything(Tables.columns(columns).size()));
  }

  private static Map<Integer, Integer> positions(FileGroup group) {
    return Maps.transformValues(group.stored(), StoredColumn::position);
  }

  private PinnedParquet pin(boolean hadoop, String columns) {
    return (PinnedParquet) lake().pin(table("s", hadoop, PARQUET, columns), context);
  }

  private List<Column> infer(String location) {
    return lake().inferColumns(table(location, false, PARQUET, ""), context);
  }

  @Test
  void groupsFilesBySchemaWhateverTheirPartition() throws IOException {
    Path first = write("s/y=1/a", parquet(PRICE, ID)).toRealPath();
    Path second = write("s/y=2/b", parquet(PRICE, ID)).toRealPath();
    Path third = write("s/y=3/a", parquet(ID)).toRealPath();
    write("s/y=3/marker", new byte[0]);
    List<FileGroup> groups = groups(false, "id bigint, PRICE float, y int");
    assertThat(groups)
        .map(FileGroup::files)
        .containsExactly(List.of(first, second), List.of(third));
    assertThat(groups)
        .map(ParquetTableTest::positions)
        .containsExactly(Map.of(0, 1, 1, 0), Map.of(0, 0));
    assertThat(groups.get(0).constants())
        .containsExactly(Map.of(2, Optional.of(1)), Map.of(2, Optional.of(2)));
    assertThat(pin(false, "id bigint").estimatedRows()).isEqualTo(21);
  }

  @Test
  void hadoopBindsByPosition() throws IOException {
    write("s/a", parquet(PRICE, ID));
    assertThat(positions(groups(true, "id float, other int").get(0))).isEqualTo(Map.of(0, 0, 1, 1));
  }

  @Test
  void columnsThatDoNotFitAreNamed() throws IOException {
    write(
        "s/a",
        parquet(
            PRICE,
            ID,
            column("span", Type.FIXED_LEN_BYTE_ARRAY).setConverted_type(ConvertedType.INTERVAL)));
    assertFails(
        ErrorCode.TYPE_MISMATCH, () -> groups(false, "price int"), "s/a", "price", "DOUBLE");
    assertFails(
        ErrorCode.COLUMN_NOT_FOUND, () -> groups(false, "prize float"), "prize", "price, ID");
    assertFails(ErrorCode.NOT_SUPPORTED, () -> groups(false, "span binary(12)"), "INTERVAL");
    assertThat(groups(false, "id int")).hasSize(1);
  }

  @Test
  void infersTypesThatHoldEveryFile() throws IOException {
    SchemaElement moment =
        column("at", Type.INT64)
            .setLogicalType(
                LogicalType.TIMESTAMP(new TimestampType(true, TimeUnit.NANOS(new NanoSeconds()))));
    write("s/a", parquet(ID, new SchemaElement("tags").setNum_children(1), PRICE, moment));
    write("s/b", parquet(column("id", Type.INT64).setConverted_type(ConvertedType.UINT_64), PRICE));
    assertThat(infer("s"))
        .isEqualTo(
            Tables.columns("ID decimal(20,0), tags varchar(max), at datetime2, price float"));
    write("s/c", parquet(column("id", Type.BOOLEAN)));
    assertFails(ErrorCode.TYPE_MISMATCH, () -> infer("s"), "s/b", "s/c");
  }

  @Test
  void damagedFootersGiveClearErrors() throws IOException {
    write("s/a", "id,name\n1,a\n".getBytes(UTF_8));
    assertFails(ErrorCode.BAD_FILE, () -> infer("s"), "s/a is not a Parquet file");
    byte[] whole = parquet(ID, PRICE);
    Random random = new Random(4);
    int refused = 0;
    for (int i = 0; i < 300; i++) {
      byte[] damaged = whole.clone();
      damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
      write("s/a", damaged);
      try {
        infer("s");
      } catch (SluiceException e) {
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(50);
  }

  @Test
  void blobsAreDownloadedOnceAndHeldUntilClosed() throws IOException {
    byte[] content = parquet(ID);
    try (Azurite azurite = Azurite.start();
        Lake lake = lake(Map.of(Azurite.HOST, azurite.endpoint()))) {
      azurite.upload("raw", "s/a", content);
      azurite.upload("raw", "s/b", content);
      FileTable table =
          new FileTable(
              "t",
              StoreLocation.parse("abfss://raw@acct.dfs.core.windows.net"),
              StoreCredential.of("key", azurite.key()),
              "/s",
              false,
              PARQUET,
              Tables.columns("id int"),
              RejectPolicy.NONE);
      Path copy;
      try (PinnedParquet pinned = (PinnedParquet) lake.pin(table, context)) {
        copy = pinned.groups(Need.everything(1)).get(0).files().get(1);
        assertThat(copy).hasBinaryContent(content);
        assertThat(pinned.withFileNames(copy.toString()))
            .isEqualTo("https://acct.blob.core.windows.net/raw/s/b");
      }
      assertThat(copy).doesNotExist();
      assertThat(context.bytesFetched.getAndSet(0)).isPositive();
      try (PinnedParquet again = (PinnedParquet) lake.pin(table, context)) {
        assertThat(again.groups(Need.everything(1)).get(0).files()).hasSize(2);
      }
      assertThat(context.bytesFetched).hasValue(0);
      azurite.upload("raw", "s/c", content);
      try (PinnedParquet overtaken = (PinnedParquet) lake.pin(table, context)) {
        azurite.upload("raw", "s/c", parquet(ID, PRICE));
        assertFails(ErrorCode.SOURCE_CHANGED, () -> overtaken.groups(Need.everything(1)), "s/c");
      }
    }
  }

  @Test
  void publicFilesGiveTheirColumnsAndRowCounts() throws IOException {
    Path corpus = Prerequisites.corpus("parquet");
    Map<String, List<String[]>> expected =
        Files.readAllLines(corpus.resolve("expected.tsv")).stream()
            .skip(1)
            .map(line -> line.split("\t"))
            .collect(Collectors.groupingBy(cells -> cells[0]));
    assertThat(expected).isNotEmpty();
    for (List<String[]> lines : expected.values()) {
      String name = lines.get(0)[0];
      write(name, Files.readAllBytes(corpus.resolve(name)));
      assertThat(infer(name))
          .extracting(Column::name)
          .isEqualTo(lines.stream().map(cells -> cells[2]).toList());
      assertThat(lake().pin(table(name, false, PARQUET, ""), context).estimatedRows())
          .as(name)
          .hasToString(lines.get(0)[1]);
    }
  }
}
