package dev.sluice.database;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.DatabaseServer;
import dev.sluice.testing.MariaDb;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

class MariaDbTest extends ServerContract {
  @Override
  DatabaseServer startServer() {
    return MariaDb.start();
  }

  @Override
  String numbers(long count) {
    return "SELECT seq AS n FROM test.seq_1_to_" + count;
  }

  @Override
  String endless() {
    return "SELECT SUM(seq % 7) FROM test.seq_1_to_1000000000000";
  }

  @Override
  String overflowing() {
    return "SELECT 9223372036854775807 + 1";
  }

  @Override
  String countRunning() {
    return "SELECT count(*) FROM information_schema.processlist WHERE info LIKE 'SELECT SUM%'";
  }

  @Override
  String sessionId() {
    return "SELECT connection_id()";
  }

  @Override
  String analyze() {
    return "ANALYZE TABLE";
  }

  @TestFactory
  Stream<DynamicTest> types() {
    return typeCases(
        """
        tinyint(1) | 2 | smallint 2
        tinyint | -128 | smallint -128
        tinyint unsigned | 255 | tinyint 255
        int(12) unsigned zerofill | 4294967295 | bigint 4294967295
        bigint | -9223372036854775808 | bigint -9223372036854775808
        bigint unsigned | 18446744073709551615 | decimal(20,0) 18446744073709551615
        year | 2155 | smallint 2155
        bit(1) | 1 | bit true
        bit(12) | 4095 | bigint 4095
        bit(64) | 18446744073709551615 | decimal(20,0) 18446744073709551615
        decimal(6,2) unsigned zerofill | 1.5 | decimal(6,2) 1.50
        decimal(65,30) | -1.5 | decimal(38,18) -1.500000000000000000
        decimal(65,0) | 1e40 | OVERFLOW
        float | 1.1234568 | real~ 1.1234568
        float | 16777216 | real~ 1.6777216E7
        double | 0.30000000000000004 | float 0.30000000000000004
        double | -1.7976931348623157e308 | float -1.7976931348623157E308
        double(8,2) | 0.25 | float~ 0.25
        char(5) | 'a ' | nchar(5) a
        varchar(3) | 'é😀 ' | nvarchar(3) é😀\s
        varchar(3) character set latin1 | 'é€' | nvarchar(3) é€
        text | '' | nvarchar(max)\s
        enum('z','unsigned') | 'z' | nvarchar(8) z
        set('a','b') | 'b,a' | nvarchar(3) a,b
        json | '{"a": 1}' | nvarchar(max) {"a": 1}
        binary(3) | x'ff' | varbinary(3) ff0000
        blob | x'00ff' | varbinary(max) 00ff
        uuid | 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11' | uniqueidentifier~ a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11
        inet6 | '::1' | nvarchar(max)~ ::1
        point | POINT(1, 2) | nvarchar(max)~ POINT(1 2)
        date | '0001-01-01' | date 0001-01-01
        date | '1582-10-10' | date 1582-10-10
        date | '0000-00-00' | CONVERSION
        date | '2020-00-15' | CONVERSION
        datetime | '0000-00-00' | CONVERSION
        datetime | '0000-01-01' | CONVERSION
        datetime | '0000-00-00 10:00:00' | CONVERSION
        datetime | '2020-01-00' | CONVERSION
        datetime | '1582-10-10 02:30:00' | datetime2(0) 1582-10-10T02:30
        datetime(6) | '9999-12-31 23:59:59.999999' | datetime2(6) 9999-12-31T23:59:59.999999
        timestamp(3) null | FROM_UNIXTIME(86400.5) | datetimeoffset(3)~ 1970-01-02T00:00:00.500Z
        time(2) | '23:59:59.99' | time(2)~ 23:59:59.990
        time | '25:00:00' | CONVERSION
        time | '-01:00:00' | CONVERSION
        """);
  }

  @Test
  void theProductIsWhatTheServerSaysItIs() {
    DatabaseLocation location =
        DatabaseLocation.parse("mysql://127.0.0.1:" + server().port(), null);
    DatabaseSource source =
        new DatabaseSource(4, "my", location, server().user(), server().password());
    try (Sources.Held held = sources().hold(source, "test.t")) {
      assertThat(held.lease().product()).isEqualTo(Product.MARIADB);
    }
  }

  @Test
  void sortsTextThatDiffersOnlyAtItsFourThousandthCharacter() {
    execute(
        "CREATE TABLE wordy (n int, a text)",
        "INSERT INTO wordy VALUES (2, CONCAT(REPEAT('😀', 3999), 'b')), (1, CONCAT(REPEAT('😀', 3999), 'a'))");
    try (Sources.Held held = hold("")) {
      assertThat(held.rows("SELECT n FROM test.wordy ORDER BY CAST(a AS BINARY), n DESC", "int"))
          .containsExactly("1", "2");
    }
  }
}
