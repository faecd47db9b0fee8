package dev.sluice.driver;

import java.sql.SQLException;
import java.sql.Wrapper;

/** A JDBC object that wraps nothing but itself. Public so that reflection can call it. */
public abstract class SelfWrapper implements Wrapper {
  SelfWrapper() {}

  @Override
  public <T> T unwrap(Class<T> type) throws SQLException {
    if (!isWrapperFor(type)) {
      throw Errors.invalid("This object is not a " + type.getName() + ".");
    }
    return type.cast(this);
  }

  @Override
  public boolean isWrapperFor(Class<?> type) throws SQLException {
    return Errors.required(type, "class").isInstance(this);
  }
}
