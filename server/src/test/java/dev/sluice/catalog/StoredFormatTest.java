package dev.sluice.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.error.ErrorCode;
import dev.sluice.sql.ast.IndexKind;
import dev.sluice.type.Collation;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The sample is what version 1 wrote. It is never edited: a later format gets its own. */
class StoredFormatTest {
  private static final Column AMOUNT = new Column("amount", DataType.decimal(10, 2), false);
  private static final Column SIZE =
      new Column("Größe", DataType.nvarchar(DataType.MAX).withCollation(Collation.EXACT), true);

  private static final List<CatalogObject> OBJECTS =
      List.of(
          new Database(
              header(1, 0, "Shop"), Collation.CASE_BLIND, Map.of("EDITION", "datawarehouse")),
          new Schema(header(2, 1, "dbo")),
          new MasterKey(
              header(3, 1, MasterKey.NAME),
              new UUID(1, 2),
              new Ciphertext("AAAA"),
              List.of(new MasterKey.PasswordCopy("BBBB", 600_000, new Ciphertext("CCCC")))),
          new Credential(header(4, 1, "lake_key"), 3, "anything", new Ciphertext("DDDD")),
          new DataSource(
              header(5, 1, "lake"),
              "wasbs://raw@acct.blob.core.windows.net",
              DataSource.Type.HADOOP,
              4,
              false,
              new DataSource.ConnectionOptions(3, new Ciphertext("EEEE")),
              Map.of("RESOURCE_MANAGER_LOCATION", "yarn:8050")),
          new DataSource(
              header(6, 1, "disk"),
              "file:///data",
              DataSource.Type.NONE,
              null,
              true,
              null,
              Map.of()),
          new FileFormat(
              header(7, 1, "semi"),
              FileFormat.Type.DELIMITEDTEXT,
              FileFormat.Codec.GZIP,
              Map.of(
                  "FIELD_TERMINATOR",
                  ";",
                  "STRING_DELIMITER",
                  "0x22",
                  "FIRST_ROW",
                  "2",
                  "USE_TYPE_DEFAULT",
                  "true",
                  "DATE_FORMAT",
                  "dd.MM.yyyy",
                  "ENCODING",
                  "UTF16",
                  "PARSER_VERSION",
                  "1.0")),
          new FileFormat(header(8, 1, "parquet"), FileFormat.Type.PARQUET, null, Map.of()),
          new LocalTable(
              header(9, 2, "sales"), List.of(AMOUNT, SIZE), Map.of("DISTRIBUTION", "HASH(amount)")),
          new ExternalTable(
              header(10, 2, "sales_ext"),
              List.of(AMOUNT),
              5,
              "/Sales",
              7,
              new ExternalTable.Rejects(ExternalTable.RejectType.PERCENTAGE, 2.5, 200),
              Map.of()),
          new View(
              header(11, 2, "v"), List.of(AMOUNT), "SELECT amount AS a\nFROM sales", List.of("a")),
          new Schema(header(12, 1, "shop"), new Schema.Mount(6, "shop.public")),
          new ExternalTable(
              header(13, 12, "parts"),
              List.of(AMOUNT, SIZE),
              6,
              "shop.public.parts",
              null,
              ExternalTable.Rejects.NONE,
              Map.of(),
              new Keys(
                  new Keys.Primary("parts_pkey", List.of("amount")),
                  List.of(
                      new Keys.Foreign("parts_fkey", List.of("Größe"), 13, List.of("amount"))))),
          new Statistics(
              header(14, 13, "by_amount"), List.of("amount", "Größe"), 5_000_000_000L, 12),
          new LocalTable(
              header(15, 2, "orders"),
              List.of(AMOUNT),
              Map.of(),
              new TableRules(
                  new TableRules.Identity("amount", 5_000_000_000L, -2, new UUID(3, 4)),
                  List.of(new TableRules.Default("df", "amount", "(1)")),
                  List.of(
                      new TableRules.Index(
                          "pk",
                          IndexKind.PRIMARY_KEY,
                          true,
                          false,
                          List.of(new TableRules.Part("amount", true)))),
                  List.of(new TableRules.Check("ck", "amount > 0")),
                  List.of(new Keys.Foreign("fk", List.of("amount"), 9, List.of("amount")))),
              3),
          new Procedure(header(16, 2, "load"), "CREATE PROC load @n int = 1 AS\nPRINT @n"));

  private static Header header(int id, int parentId, String name) {
    return new Header(
        id,
        parentId,
        name,
        Instant.parse("2024-02-29T10:00:00Z"),
        Instant.parse("2024-03-01T11:30:00.123456Z"));
  }

  private static List<CatalogObject> sample(String name) throws IOException {
    try (InputStream lines = StoredFormatTest.class.getResourceAsStream(name)) {
      return new String(lines.readAllBytes(), UTF_8)
          .lines()
          .map(s -> ObjectReader.read(0, s))
          .toList();
    }
  }

  @Test
  void readsVersion1() throws IOException {
    assertThat(sample("format-1.jsonl")).isEqualTo(OBJECTS);
  }

  @Test
  void readsAServerCredentialOfVersion2() throws IOException {
    assertThat(sample("format-2.jsonl"))
        .contains(
            new ServerCredential(
                header(40, 1, "https://acct.blob.core.windows.net/raw"),
                "SHARED ACCESS SIGNATURE",
                new Ciphertext("FFFF")));
  }

  @Test
  void readsWhatItWrites() throws IOException {
    List<CatalogObject> all =
        Stream.concat(OBJECTS.stream(), sample("format-2.jsonl").stream()).toList();
    assertThat(all.stream().map(StoredKind::of)).contains(StoredKind.values());
    assertThat(all.stream().map(object -> ObjectReader.read(0, ObjectWriter.write(object))))
        .containsExactlyElementsOf(all);
  }

  @Test
  void storedConstantsKeepTheirNames() {
    Stream<Enum<?>[]> enums =
        Stream.of(
            TypeKind.values(),
            IndexKind.values(),
            DataSource.Type.values(),
            FileFormat.Codec.values(),
            FileFormat.Type.values(),
            ExternalTable.RejectType.values());
    assertThat(enums.flatMap(Stream::of).map(Enum::name))
        .contains(
            """
            BINARY VARBINARY CHAR VARCHAR NCHAR NVARCHAR UNIQUEIDENTIFIER BIT TINYINT SMALLINT INT
            BIGINT SMALLMONEY MONEY DECIMAL REAL FLOAT TIME DATE SMALLDATETIME DATETIME DATETIME2
            DATETIMEOFFSET BLOB_STORAGE SNAPPY JSON VALUE
            UNIQUE_CONSTRAINT UNIQUE_INDEX PLAIN COLUMNSTORE
            """
                .split("\\s"));
  }

  @Test
  void damageIsReported() {
    for (String stored : List.of("", "{", "{\"kind\":\"TABLE\"}")) {
      Samples.assertFails(ErrorCode.DATA_FOLDER, () -> ObjectReader.read(42, stored))
          .hasMessageContaining("object 42 is damaged");
    }
  }
}
