package dev.sluice.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValuesTest extends EndpointFixture {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7})
  void everyTypeArrivesUnchanged(int fetchSize) throws SQLException {
    List<Object[]> table = SampleTable.rows(fetchSize == 0 ? 5000 : 200);
    sessions.setTable(SampleTable.COLUMNS, table);
    Statement statement = connect().createStatement();
    statement.setFetchSize(fetchSize);
    ResultSet rows = statement.executeQuery("table");
    ResultSetMetaData columns = rows.getMetaData();
    for (Object[] expected : table) {
      assertThat(rows.next()).isTrue();
      Object[] actual = new Object[expected.length];
      Object[] padded = expected.clone();
      for (int i = 0; i < expected.length; i++) {
        actual[i] = rows.getObject(i + 1);
        if (!rows.wasNull()) {
          assertThat(actual[i].getClass().getName()).isEqualTo(columns.getColumnClassName(i + 1));
          assertThat(rows.getString(i + 1).codePoints().count())
              .isLessThanOrEqualTo(columns.getColumnDisplaySize(i + 1));
          actual[i] = rows.getObject(i + 1, expected[i].getClass());
          padded[i] =
              SampleTable.COLUMNS.get(i).type().kind().isPadded()
                  ? expected[i] + " ".repeat(9)
                  : expected[i];
        }
      }
      assertThat(actual).isEqualTo(padded);
    }
    assertThat(rows.next()).isFalse();
  }

  @Test
  void everyKindOfParameterArrivesUnchanged() throws SQLException {
    PreparedStatement statement =
        connect().prepareStatement("insert " + "?".repeat(SampleTable.COLUMNS.size()));
    for (Object[] values : SampleTable.rows(50)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      statement.execute();
      assertThat(sessions.lastParameters().toArray()).isEqualTo(values);
    }
  }

  @Test
  void parametersAreFittedToTheirTypesOrRefused() throws SQLException {
    PreparedStatement statement = connect().prepareStatement("insert ?");
    Map<String, String> fitted =
        Map.of(
            "1E+3", "1000", "1E-999999999", "0E-38", "9." + "9".repeat(50), "10." + "0".repeat(36));
    for (Map.Entry<String, String> example : fitted.entrySet()) {
      statement.setBigDecimal(1, new BigDecimal(example.getKey()));
      statement.execute();
      assertThat(sessions.lastParameters()).containsExactly(new BigDecimal(example.getValue()));
    }
    statement.setBigDecimal(1, new BigDecimal("1E+999999999"));
    assertState("22003", statement::execute);
    statement.setObject(1, LocalDate.MAX);
    assertState("22003", statement::execute);
  }
}
