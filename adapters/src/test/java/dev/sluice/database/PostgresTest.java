package dev.sluice.database;

import static dev.sluice.testing.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.ErrorCode;
import dev.sluice.scan.Scan;
import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.Postgres;
import dev.sluice.testing.RecordingContext;
import dev.sluice.testing.Tables;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class PostgresTest extends ServerContract {
  @Override
  DatabaseServer startServer() {
    return Postgres.start();
  }

  @Override
  String numbers(long count) {
    return "SELECT generate_series(1, " + count + ") AS n";
  }

  @Override
  String endless() {
    return "SELECT 1 FROM pg_sleep(10000)";
  }

  @Override
  String overflowing() {
    return "SELECT 9223372036854775807 + 1";
  }

  @Override
  String countRunning() {
    return "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'";
  }

  @Override
  String sessionId() {
    return "SELECT pg_backend_pid()";
  }

  @Override
  String analyze() {
    return "ANALYZE";
  }

  @TestFactory
  Stream<DynamicTest> types() {
    execute(
        "CREATE TYPE mood AS ENUM ('sad', 'ok')",
        "CREATE DOMAIN price AS numeric(6,2)",
        "CREATE DOMAIN net_price AS price");
    return typeCases(
        """
        boolean | true | bit true
        smallint | -32768 | smallint -32768
        bigint | -9223372036854775808 | bigint -9223372036854775808
        oid | 4294967295 | bigint 4294967295
        numeric | 1.5 | decimal(38,18) 1.500000000000000000
        numeric | 1e20 | OVERFLOW
        numeric | 1e-19 | CONVERSION
        numeric(5,2) | 'NaN' | CONVERSION
        numeric(3,-2) | 12345 | decimal(5,0) 12300
        numeric(2,5) | 0.00012 | decimal(5,5) 0.00012
        numeric(50,2) | 1e35 | decimal(38,2) 100000000000000000000000000000000000.00
        numeric(50,2) | 1e40 | OVERFLOW
        net_price | -1.5 | decimal(6,2) -1.50
        money | 12.34 | decimal(23,4) 12.3400
        real | 1.1234568 | real~ 1.1234568
        float8 | 0.30000000000000004 | float~ 0.30000000000000004
        float8 | 1e308 | float~ 1.0E308
        float8 | 'NaN' | CONVERSION
        real | '-Infinity' | CONVERSION
        text | '' | nvarchar(max)\s
        text | E'a\\tb\\\\N\\013é😀 ' | nvarchar(max) a\tb\\N\013é😀\s
        varchar(2) | '\\N' | nvarchar(2) \\N
        char(5) | 'a' | nchar(5) a
        mood | 'ok' | nvarchar(max) ok
        jsonb | '{"a":1}' | nvarchar(max)~ {"a": 1}
        int[] | ARRAY[1,NULL] | nvarchar(max)~ {1,NULL}
        interval | '1 day' | nvarchar(max)~ P1D
        bytea | '\\x005cff' | varbinary(max) 005cff
        bytea | '' | varbinary(max)\s
        uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | uniqueidentifier~ a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
        date | '0001-01-01' | date 0001-01-01
        date | '1582-10-10' | date 1582-10-10
        date | '0044-03-15 BC' | CONVERSION
        date | '10000-01-01' | CONVERSION
        date | 'infinity' | CONVERSION
        time(3) | '23:59:59.999' | time(3) 23:59:59.999
        time | '24:00:00' | CONVERSION
        timestamp | '9999-12-31 23:59:59.999999' | datetime2(6) 9999-12-31T23:59:59.999999
        timestamp | '0044-03-15 12:00 BC' | CONVERSION
        timestamptz | '2024-01-01 00:30+02' | datetimeoffset(6)~ 2023-12-31T22:30Z
        """);
  }

  @Test
  void divisionByZeroKeepsItsMeaningEvenLateInAResult() {
    try (Sources.Held held = hold("")) {
      String late = "SELECT 1 / (9000 - n) FROM (" + numbers(9000) + ") t";
      assertFails(ErrorCode.DIVISION_BY_ZERO, () -> held.rows(late, "int"));
      assertThat(held.rows("SELECT 1", "int")).containsExactly("1");
    }
  }

  @Test
  void aTableCannotBeTruncatedBetweenTheSnapshotAndItsScan() {
    execute("CREATE TABLE reloaded AS SELECT 1");
    try (Sources.Held held = hold("")) {
      held.lease().describe("reloaded");
      assertThat(held.rows("SELECT 1", "int")).hasSize(1);
      assertThatThrownBy(() -> execute("SET lock_timeout = 1", "TRUNCATE reloaded"))
          .hasMessageContaining("lock timeout");
    }
  }

  @Test
  void eachDatabaseHasItsOwnConnection() {
    execute("CREATE DATABASE \"Other/db?\"");
    DatabaseSource source = Sources.source(server(), "");
    List<SourceUse> uses =
        Stream.of("test.public.a", "test.b", "[other/DB?].public.a")
            .map(location -> new SourceUse(source, location))
            .toList();
    try (Leases leases = sources().pools.lease(uses, new RecordingContext())) {
      assertThat(leases.of(uses.get(0))).isSameAs(leases.of(uses.get(1)));
      Scan name =
          leases
              .of(uses.get(2))
              .scan("SELECT current_database()", List.of("name"), List.of(RemoteTypes.TEXT), 1);
      assertThat(Tables.rows(name)).containsExactly("Other/db?");
    }
    assertFails(ErrorCode.SOURCE_NOT_FOUND, () -> sources().hold(source, "absent.t"), "absent");
  }

  @Test
  void namesMatchExactlyOrElseCaseBlind() {
    execute(
        "CREATE SCHEMA \"My.Schema\"",
        "CREATE TABLE \"My.Schema\".\"Twin\" AS SELECT 1 AS \"a\"\"b\"",
        "CREATE TABLE \"My.Schema\".twin AS SELECT 2",
        "CREATE TABLE \"My.Schema\".\"x]y\" AS SELECT 3",
        "CREATE TABLE plain AS SELECT 4");
    assertThat(sources().read(source(""), "[my.schema].Twin")).isEqualTo("int 1");
    assertThat(sources().read(source(""), "test.\"My.Schema\".twin")).isEqualTo("int 2");
    assertThat(sources().read(source(""), "test.plain")).isEqualTo("int 4");
    assertThat(describe("[my.schema].[X]]Y]").location()).isEqualTo("test.[My.Schema].[x]]y]");
    assertFails(ErrorCode.INVALID_OPTION, () -> describe("[My.Schema].TWIN"), "Twin", "twin");
  }

  @Test
  void aServerThatNeverAnswersFailsByName() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      DatabaseLocation location =
          DatabaseLocation.parse("postgresql://127.0.0.1:" + silent.getLocalPort(), null);
      DatabaseSource source = new DatabaseSource(3, "mute", location, "u", "secret");
      assertFails(ErrorCode.SOURCE_UNAVAILABLE, () -> sources().hold(source, "db.t"), "'mute'");
    }
  }
}
