package dev.sluice.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls every JDBC method with awkward arguments. */
class JdbcSurfaceTest extends EndpointFixture {
  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1})
  void nothingButSqlExceptionIsThrown(int number) throws Exception {
    List<String> faults = new ArrayList<>();
    for (Class<?> type :
        List.of(
            Connection.class,
            DatabaseMetaData.class,
            Statement.class,
            PreparedStatement.class,
            ParameterMetaData.class,
            ResultSet.class,
            ResultSetMetaData.class)) {
      Connection connection = connect();
      for (Method method : type.getMethods()) {
        connection = connection.isClosed() ? connect() : connection;
        try {
          method.invoke(
              instance(type, connection),
              Stream.of(method.getParameterTypes())
                  .map(parameter -> argument(parameter, number))
                  .toArray());
        } catch (InvocationTargetException e) {
          if (!(e.getCause() instanceof SQLException)) {
            faults.add(method + ": " + e.getCause());
          }
        }
      }
      connection.close();
    }
    assertThat(faults).isEmpty();
  }

  private static Object instance(Class<?> type, Connection connection) throws SQLException {
    if (type == Connection.class) {
      return connection;
    } else if (type == DatabaseMetaData.class) {
      return connection.getMetaData();
    } else if (type == Statement.class) {
      return connection.createStatement();
    }
    PreparedStatement prepared = connection.prepareStatement("numbers 2 ?");
    prepared.setInt(1, 1);
    if (type == PreparedStatement.class) {
      return prepared;
    } else if (type == ParameterMetaData.class) {
      return prepared.getParameterMetaData();
    }
    ResultSet rows = prepared.executeQuery();
    rows.next();
    return type == ResultSet.class ? rows : rows.getMetaData();
  }

  private static @Nullable Object argument(Class<?> type, int number) {
    if (type == boolean.class) {
      return number > 0;
    } else if (type.isPrimitive()) {
      return (byte) number;
    }
    return type == String.class && number >= 0 ? List.of("", "name").get(number) : null;
  }
}
