package dev.sluice.sqltests.writing;

import java.io.IOException;
import java.sql.SQLException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Hands all tests of one run the same {@link Lakes}, which JUnit closes at the end. */
final class SharedLakes implements ParameterResolver {
  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Lakes.class;
  }

  @Override
  public Lakes resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.GLOBAL)
        .getOrComputeIfAbsent(Lakes.class, unused -> start(), Lakes.class);
  }

  private static Lakes start() {
    try {
      return new Lakes();
    } catch (IOException | SQLException e) {
      throw new IllegalStateException(e);
    }
  }
}
