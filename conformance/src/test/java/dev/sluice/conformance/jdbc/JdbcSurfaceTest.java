package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.driver.SluiceDriver;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.Driver;
import java.sql.JDBCType;
import java.sql.ParameterMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls every method of every JDBC interface that the driver implements. */
class JdbcSurfaceTest extends IsolatedDriverFixture {
  private static final List<Class<?>> INTERFACES =
      List.of(
          Driver.class,
          DataSource.class,
          Connection.class,
          DatabaseMetaData.class,
          Statement.class,
          PreparedStatement.class,
          ParameterMetaData.class,
          ResultSet.class,
          ResultSetMetaData.class);

  private static final String EVERY_TYPE =
      """
      SELECT CAST(1 AS bit), CAST(255 AS tinyint), CAST(-2 AS smallint), 3, CAST(9e18 AS bigint),
        1.50, CAST(1e37 AS decimal(38,0)), CAST(1 AS money), CAST(1 AS smallmoney), CAST(1.5 AS real),
        1e300, CAST('a' AS char(3)), 'text', CAST('12' AS nchar(3)), N'日本', CAST(0x01 AS binary(2)), 0xFF,
        NEWID(), CAST('0001-01-01' AS date), CAST('23:59:59.999999' AS time),
        CAST('2024-01-01' AS smalldatetime), CAST('2024-01-01' AS datetime),
        CAST('9999-12-31 23:59:59.999999' AS datetime2),
        CAST('2024-01-01 10:00 +05:45' AS datetimeoffset), CAST(NULL AS int)
      """;

  private final List<String> faults = new ArrayList<>();

  @AfterEach
  void nothingButSqlExceptionWasThrown() {
    List<String> found = List.copyOf(faults);
    faults.clear();
    assertThat(found).isEmpty();
  }

  @Test
  void theDriverComesFromItsOwnLoader() {
    ClassLoader loader = connection.getClass().getClassLoader();
    assertThat(loader).isNotSameAs(SluiceDriver.class.getClassLoader());
    assertThatThrownBy(() -> loader.loadClass(TestGateway.class.getName()))
        .isInstanceOf(ClassNotFoundException.class);
  }

  /** The number is each numeric argument; with -1 the others are null. */
  @ParameterizedTest
  @ValueSource(ints = {-1, 0, 1})
  void everyMethodOfAnOpenObject(int number) throws Exception {
    for (Class<?> type : INTERFACES) {
      for (Method method : type.getMethods()) {
        call(instance(type, connection), method, number);
        if (type == Connection.class) {
          connection.close();
          connection = connect();
        }
      }
    }
  }

  @Test
  void everyMethodOnceTheConnectionIsClosed() throws Exception {
    for (Class<?> type : INTERFACES) {
      Object instance;
      try (Connection own = connect()) {
        instance = instance(type, own);
      }
      for (Method method : type.getMethods()) {
        call(instance, method, 1);
      }
    }
  }

  @Test
  void everyGetterOnEveryType() throws Exception {
    ResultSet row = connection.createStatement().executeQuery(EVERY_TYPE);
    row.next();
    ResultSetMetaData columns = row.getMetaData();
    for (int column = 1; column <= columns.getColumnCount(); column++) {
      for (Method method : ResultSet.class.getMethods()) {
        if (method.getName().startsWith("get")) {
          call(row, method, column);
        }
      }
      for (Method method : ResultSetMetaData.class.getMethods()) {
        call(columns, method, column);
      }
      Object value = row.getObject(column);
      if (column < columns.getColumnCount()) {
        assertThat(value.getClass().getName()).isEqualTo(columns.getColumnClassName(column));
        assertThat(row.getString(column).length())
            .as(columns.getColumnTypeName(column))
            .isLessThanOrEqualTo(columns.getColumnDisplaySize(column));
      }
    }
  }

  @Test
  void everyMetadataQuestionHasAnAnswer() throws Exception {
    for (Method method : DatabaseMetaData.class.getDeclaredMethods()) {
      Object[] arguments =
          Stream.of(method.getParameterTypes())
              .map(type -> type.isPrimitive() ? argument(type, 1) : null)
              .toArray();
      Object answer = method.invoke(connection.getMetaData(), arguments);
      assertThat(answer).as(method.getName()).isNotNull();
      if (answer instanceof ResultSet result) {
        Sql.rows(result);
      }
    }
  }

  private void call(Object instance, Method method, int number) throws IllegalAccessException {
    try {
      method.invoke(
          instance,
          Stream.of(method.getParameterTypes()).map(type -> argument(type, number)).toArray());
    } catch (InvocationTargetException e) {
      if (!(e.getCause() instanceof SQLException failure)
          || Set.of("XX000", "08006").contains(String.valueOf(failure.getSQLState()))) {
        faults.add(method + " with " + number + ": " + e.getCause());
      }
    }
  }

  private Object instance(Class<?> type, Connection own) throws SQLException {
    if (type == Driver.class) {
      return driver();
    } else if (type == DataSource.class) {
      return dataSource();
    } else if (type == Connection.class) {
      return own;
    } else if (type == DatabaseMetaData.class) {
      return own.getMetaData();
    } else if (type == Statement.class) {
      return own.createStatement();
    }
    PreparedStatement prepared = own.prepareStatement("SELECT d AS name FROM digits WHERE d > ?");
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
    } else if (number < 0) {
      return null;
    }
    return Stream.of(
            number == 0 ? "" : "name",
            BigDecimal.ONE,
            new byte[number],
            new int[number],
            new String[] {"name"},
            new Date(0),
            new Time(0),
            new Timestamp(0),
            Calendar.getInstance(),
            new ByteArrayInputStream(new byte[number]),
            new StringReader("x"),
            new Properties(),
            String.class,
            JDBCType.INTEGER,
            (Executor) Runnable::run)
        .filter(type::isInstance)
        .findFirst()
        .orElse(null);
  }
}
