package dev.sluice.engine;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.concurrent.locks.Lock;
import org.duckdb.DuckDBBindings;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBWritableVector;
import org.duckdb.QueryProgress;
import org.jspecify.annotations.Nullable;

/** The parts of DuckDB's driver that we need and that it does not make public. */
final class DuckDbInternals {
  private static final MethodHandle CHECK_ERROR = method(DuckDBChunkedResult.class, "checkError");
  private static final MethodHandle INTERRUPT = method(DuckDBConnection.class, "interrupt");
  private static final MethodHandle PROGRESS = method(DuckDBConnection.class, "queryProgress");
  private static final MethodHandle STRING =
      method(DuckDBBindings.class, "duckdb_vector_get_string", ByteBuffer.class, long.class);
  private static final Field CONNECTION_LOCK = field(DuckDBConnection.class, "connRefLock");
  private static final Field READ_DATA = field(DuckDBReadableVector.class, "data");
  private static final Field READ_VALIDITY = field(DuckDBReadableVector.class, "validity");
  private static final Field WRITE_DATA = field(DuckDBWritableVector.class, "data");
  private static final Field WRITE_VALIDITY = field(DuckDBWritableVector.class, "validity");

  private DuckDbInternals() {}

  /** A result that fails late just ends. Only this tells. */
  static void checkError(DuckDBChunkedResult result) throws SQLException {
    invoke(CHECK_ERROR, result);
  }

  /** Statement.cancel does nothing once rows flow. This does nothing while the engine plans. */
  static void interrupt(DuckDBConnection connection) {
    invokeIfFree(INTERRUPT, connection);
  }

  static double percentDone(DuckDBConnection connection) {
    return invokeIfFree(PROGRESS, connection) instanceof QueryProgress progress
        ? progress.getPercentage()
        : -1;
  }

  /** A vector's values as they lie in memory. The public getters check and box every cell. */
  static ByteBuffer data(DuckDBReadableVector vector) {
    return (ByteBuffer) requireNonNull(read(READ_DATA, vector));
  }

  static ByteBuffer data(DuckDBWritableVector vector) {
    return (ByteBuffer) requireNonNull(read(WRITE_DATA, vector));
  }

  /** One bit for each row, set where it is not NULL. Null if no row is NULL. */
  static @Nullable ByteBuffer validity(DuckDBReadableVector vector) {
    return (ByteBuffer) read(READ_VALIDITY, vector);
  }

  static ByteBuffer validity(DuckDBWritableVector vector) {
    return (ByteBuffer) requireNonNull(read(WRITE_VALIDITY, vector));
  }

  /** A text cell as UTF-8, without decoding it. */
  static byte[] utf8(ByteBuffer data, long row) {
    try {
      return (byte[]) STRING.invokeExact(data, row);
    } catch (Throwable e) {
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  /**
   * Planning holds the connection's lock, for which a thread that all statements share must not
   * wait.
   */
  private static @Nullable Object invokeIfFree(MethodHandle method, DuckDBConnection connection) {
    Lock lock = (Lock) requireNonNull(read(CONNECTION_LOCK, connection));
    if (!lock.tryLock()) {
      return null;
    }
    try {
      return connection.isClosed() ? null : invoke(method, connection);
    } catch (SQLException e) {
      throw EngineErrors.translate(e);
    } finally {
      lock.unlock();
    }
  }

  private static @Nullable Object invoke(MethodHandle method, Object target) throws SQLException {
    try {
      return method.invoke(target);
    } catch (Throwable e) {
      Throwables.throwIfInstanceOf(e, SQLException.class);
      Throwables.throwIfUnchecked(e);
      throw new IllegalStateException(e);
    }
  }

  private static @Nullable Object read(Field field, Object target) {
    try {
      return field.get(target);
    } catch (IllegalAccessException e) {
      throw changed(e);
    }
  }

  private static MethodHandle method(Class<?> owner, String name, Class<?>... parameters) {
    try {
      Method method = owner.getDeclaredMethod(name, parameters);
      method.setAccessible(true);
      return MethodHandles.lookup().unreflect(method);
    } catch (ReflectiveOperationException e) {
      throw changed(e);
    }
  }

  private static Field field(Class<?> owner, String name) {
    try {
      Field field = owner.getDeclaredField(name);
      field.setAccessible(true);
      return field;
    } catch (NoSuchFieldException e) {
      throw changed(e);
    }
  }

  private static LinkageError changed(ReflectiveOperationException cause) {
    return new LinkageError("This version of duckdb_jdbc has other internals", cause);
  }
}
