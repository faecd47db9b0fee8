package dev.sluice.database;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Types;
import org.junit.jupiter.api.Test;

class SqlServerLinkTest {
  @Test
  void onlyWhatIsReadUnchangedIsExact() {
    assertThat(read(Types.INTEGER, "int identity", 10, 0)).isEqualTo("int c");
    assertThat(read(Types.DECIMAL, "decimal() identity", 9, 0)).isEqualTo("decimal(9,0) c");
    assertThat(read(Types.DECIMAL, "money", 19, 4)).isEqualTo("money c");
    assertThat(read(Types.NCHAR, "nchar", 3, 0)).isEqualTo("nchar(3) RTRIM(c)");
    assertThat(read(Types.VARCHAR, "varchar", Integer.MAX_VALUE, 0)).isEqualTo("nvarchar(max) c");
    assertThat(read(Types.TIMESTAMP, "datetime2", 26, 6)).isEqualTo("datetime2(6) c");
    assertThat(read(Types.TIMESTAMP, "datetime2", 27, 7)).isEqualTo("datetime2(7)~ c");
    assertThat(read(Types.TIMESTAMP, "datetime", 23, 3)).isEqualTo("datetime~ c");
    assertThat(read(-155, "datetimeoffset", 30, 3)).isEqualTo("datetimeoffset(3)~ c");
    assertThat(read(Types.BINARY, "timestamp", 8, 0)).isEqualTo("varbinary(8)~ c");
    assertThat(read(Types.LONGNVARCHAR, "xml", 0, 0))
        .isEqualTo("nvarchar(max)~ CAST(c AS nvarchar(max))");
  }

  private static String read(int jdbcType, String name, int size, int digits) {
    RemoteColumn column =
        SqlServerLink.readingOf(new StandardLink.Declared(jdbcType, name, size, digits))
            .column("c", "c", true);
    return column.type() + (column.exact() ? " " : "~ ") + column.valueSql();
  }
}
