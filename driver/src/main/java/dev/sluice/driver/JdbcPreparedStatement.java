package dev.sluice.driver;

import dev.sluice.wire.ColumnInfo;
import dev.sluice.wire.Operation;
import dev.sluice.wire.Values;
import dev.sluice.wire.WireOutput;
import java.sql.ParameterMetaData;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** A statement with parameters. The server hears of it only when it runs or is described. */
public final class JdbcPreparedStatement extends ParameterSetters {
  private static final Object UNSET = new Object();

  private final String sql;
  private final int maxParameters;
  private final List<@Nullable Object> values = new ArrayList<>();
  private @Nullable ParameterMetaData parameterTypes;

  JdbcPreparedStatement(JdbcConnection connection, String sql) {
    super(connection);
    this.sql = sql;
    // Some may be in strings or comments; the server checks the exact number.
    this.maxParameters = (int) sql.chars().filter(character -> character == '?').count();
  }

  @Override
  public boolean execute() throws SQLException {
    return run(sql, parameters());
  }

  @Override
  public ResultSet executeQuery() throws SQLException {
    return runQuery(sql, parameters());
  }

  @Override
  public int executeUpdate() throws SQLException {
    return toInt(executeLargeUpdate());
  }

  @Override
  public long executeLargeUpdate() throws SQLException {
    return runUpdate(sql, parameters());
  }

  @Override
  public void addBatch() throws SQLException {
    addToBatch(sql, parameters());
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    values.clear();
  }

  @Override
  public @Nullable ResultSetMetaData getMetaData() throws SQLException {
    List<ColumnInfo> columns = describe((parameters, results) -> results);
    return columns.isEmpty() ? null : new JdbcResultSetMetaData(columns);
  }

  @Override
  public ParameterMetaData getParameterMetaData() throws SQLException {
    checkOpen();
    // Spring asks again for each null that it binds.
    if (parameterTypes == null) {
      parameterTypes = new JdbcParameterMetaData(describe((parameters, results) -> parameters));
    }
    return parameterTypes;
  }

  @Override
  void bind(int index, @Nullable Object value) throws SQLException {
    checkOpen();
    Errors.checkIndex(index, maxParameters, "parameter");
    while (values.size() < index) {
      values.add(UNSET);
    }
    values.set(index - 1, value);
  }

  @Override
  String plainSql(String other) throws SQLException {
    throw Errors.misuse("A prepared statement runs only its own SQL. Use createStatement.");
  }

  private List<ColumnInfo> describe(BinaryOperator<List<ColumnInfo>> choice) throws SQLException {
    checkOpen();
    return session()
        .call(
            Operation.DESCRIBE,
            new WireOutput().writeString(sql),
            in -> choice.apply(ColumnInfo.readAll(in), ColumnInfo.readAll(in)));
  }

  private WireOutput parameters() throws SQLException {
    checkOpen();
    int unset = values.indexOf(UNSET);
    if (unset >= 0) {
      throw Errors.of("Parameter " + (unset + 1) + " has no value. Set it first.", "07001");
    }
    WireOutput out = new WireOutput().writeInt(values.size());
    for (Object value : values) {
      Values.write(out, value);
    }
    return out;
  }
}
