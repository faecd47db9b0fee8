package dev.sluice.sqltests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.sqltests.cluster.ClusterGateway.Run;
import dev.sluice.testing.TestGateway;
import dev.sluice.testing.Trino;
import java.io.IOException;
import java.sql.Connection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Trino as a database. The differential test covers what it is sent. */
@Tag("system")
class TrinoSourceTest {
  private Trino trino;
  private TestGateway gateway;

  @BeforeEach
  void start() throws Exception {
    trino = Trino.shared();
    trino.run("DROP SCHEMA IF EXISTS shop CASCADE");
    trino.run("CREATE SCHEMA shop");
    gateway = TestGateway.start();
    gateway.execute(
        "CREATE EXTERNAL DATA SOURCE trino WITH (LOCATION = 'trino://127.0.0.1:%s')"
            .formatted(trino.port()));
  }

  @AfterEach
  void stop() throws IOException {
    if (gateway != null) {
      gateway.close();
    }
  }

  @Test
  void everyTypeIsRead() throws Exception {
    List<String> cases =
        """
        true | bit | 1
        TINYINT '-128' | smallint | -128
        DECIMAL '-0.00000000000000000000000000000000000001' | decimal | -0.00000000000000000000000000000000000001
        REAL '0.1' | real | 0.1
        1e308 | float | 1.0E308
        CAST('é ' AS char(3)) | nchar | é
        CAST('a😀 ' AS varchar(3)) | nvarchar | a😀
        X'00ff' | varbinary | 00FF
        DATE '0001-01-01' | date | 0001-01-01
        TIME '23:59:59.5' | time | 23:59:59.5
        TIMESTAMP '2024-03-10 02:30:00.123456789' | datetime2 | 2024-03-10 02:30:00.123457
        TIMESTAMP '2024-07-01 12:00:00 Europe/Oslo' | datetimeoffset | 2024-07-01 12:00:00 +02:00
        UUID '12151fd2-7586-11e9-8f9e-2a86e4085a59' | uniqueidentifier | 12151FD2-7586-11E9-8F9E-2A86E4085A59
        MAP(ARRAY['a'], ARRAY[ARRAY[1, NULL]]) | nvarchar | {"a":[1,null]}
        CAST(ROW(1, 'x') AS ROW(n int, s varchar)) | nvarchar | {"n":1,"s":"x"}
        JSON '{"a": 1}' | nvarchar | {"a":1}
        IPADDRESS '10.0.0.1' | nvarchar | 10.0.0.1
        """
            .lines()
            .toList();
    List<String[]> parts = cases.stream().map(line -> line.split(" \\| ", 3)).toList();
    List<String> columns =
        Stream.iterate(0, i -> i + 1)
            .limit(parts.size())
            .map(i -> parts.get(i)[0] + " AS c" + i)
            .toList();
    trino.run("CREATE TABLE shop.typed AS SELECT " + String.join(", ", columns));
    gateway.execute(
        "CREATE EXTERNAL TABLE typed WITH (DATA_SOURCE = trino, LOCATION = 'Memory.Shop.Typed')");

    assertThat(
            gateway.rows(
                "SELECT DATA_TYPE FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_NAME = 'typed' ORDER BY ORDINAL_POSITION"))
        .isEqualTo(parts.stream().map(part -> part[1]).toList());
    assertThat(
            Stream.of(gateway.rows("SELECT * FROM typed").get(0).split("\\|", -1))
                .map(String::strip))
        .containsExactlyElementsOf(parts.stream().map(part -> part[2]).toList());
  }

  @Test
  void aSchemaIsMountedAndItsJoinsAndTotalsAreSent() throws Exception {
    trino.run(
        "CREATE TABLE shop.orders AS SELECT n AS id, n % 2 AS buyer FROM UNNEST(sequence(1, 100)) t(n)");
    trino.run("CREATE TABLE shop.buyers (id, name) AS VALUES (0, 'it''s'), (1, 'Åsa\\')");
    gateway.execute(
        "CREATE EXTERNAL SCHEMA shop WITH (DATA_SOURCE = trino, LOCATION = 'memory.shop')");
    try (Connection connection = gateway.connect()) {
      assertThat(
              ClusterGateway.run(
                  connection,
                  """
                  SELECT name, SUM(o.id) FROM shop.orders o JOIN shop.buyers b ON b.id = o.buyer
                  WHERE name IN ('it''s', N'Åsa\\') GROUP BY name ORDER BY name"""))
          .isEqualTo(new Run(List.of("it's|2550", "Åsa\\|2500"), "local", 2, List.of()));
    }
  }

  @Test
  void mistakesAreNamedAndAPasswordNeedsTls() throws Exception {
    String table = "CREATE EXTERNAL TABLE t WITH (DATA_SOURCE = trino, LOCATION = '%s')";
    assertThatThrownBy(() -> gateway.execute(table.formatted("memory.shop.absent")))
        .hasMessageContaining("has no table or view memory.shop.absent");
    assertThatThrownBy(() -> gateway.execute(table.formatted("absent.shop.t")))
        .hasMessageContaining("Catalog 'absent'");
    gateway.execute(
        "CREATE MASTER KEY",
        "CREATE DATABASE SCOPED CREDENTIAL login WITH IDENTITY = 'ana', SECRET = 'Not-for-plain-http'",
        "ALTER EXTERNAL DATA SOURCE trino SET CREDENTIAL = login");
    assertThatThrownBy(() -> gateway.execute(table.formatted("memory.shop.t")))
        .hasMessageContaining("SSL=true")
        .hasMessageNotContaining("Not-for-plain-http");
  }
}
