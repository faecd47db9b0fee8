package dev.sluice.transaction;

import com.google.common.collect.Sets;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.TableRules.Identity;
import dev.sluice.engine.EngineConnection;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.math.BigInteger;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Hands out IDENTITY values, apart from any transaction, so that a rollback leaves a gap.
 *
 * <p>Each commit adds a row to {@code meta.identities} for each counter it used, since two that
 * updated one row would conflict. A start keeps the furthest row of each.
 */
final class IdentityCounters {
  /** The last value of each counter, negated where it counts down, so that it only grows. */
  private final Map<UUID, BigInteger> progress = new HashMap<>();

  IdentityCounters(EngineConnection connection, Catalog catalog) {
    Set<UUID> live =
        catalog.all(LocalTable.class).stream()
            .flatMap(table -> Stream.ofNullable(table.rules().identity()))
            .map(Identity::counter)
            .collect(Collectors.toSet());
    connection.begin();
    try (java.sql.Statement statement = connection.jdbc().createStatement()) {
      statement.execute(
          "CREATE TABLE IF NOT EXISTS meta.identities (counter VARCHAR NOT NULL, progress HUGEINT NOT NULL)");
      try (ResultSet rows =
          statement.executeQuery(
              "SELECT counter, max(progress) FROM meta.identities GROUP BY counter")) {
        while (rows.next()) {
          progress.put(UUID.fromString(rows.getString(1)), new BigInteger(rows.getString(2)));
        }
      }
      statement.execute("DELETE FROM meta.identities");
    } catch (SQLException e) {
      throw failure(e);
    }
    progress.keySet().retainAll(live);
    save(connection, progress.keySet());
    connection.commit();
  }

  /** Takes so many values, and returns the first. */
  synchronized BigInteger reserve(Identity identity, long count) {
    BigInteger step = BigInteger.valueOf(identity.step());
    BigInteger last = progress.get(identity.counter());
    BigInteger first =
        last == null ? BigInteger.valueOf(identity.seed()) : directed(last, identity).add(step);
    pass(identity, first.add(step.multiply(BigInteger.valueOf(count - 1))));
    return first;
  }

  /** Makes later values lie beyond this one, if it lies at or beyond the seed. */
  synchronized void pass(Identity identity, BigInteger value) {
    BigInteger reached = directed(value, identity);
    if (reached.compareTo(directed(BigInteger.valueOf(identity.seed()), identity)) >= 0) {
      progress.merge(identity.counter(), reached, BigInteger::max);
    }
  }

  synchronized void save(EngineConnection connection, Set<UUID> counters) {
    for (UUID counter : Sets.intersection(counters, progress.keySet())) {
      try (PreparedStatement insert =
          connection
              .jdbc()
              .prepareStatement("INSERT INTO meta.identities VALUES (?, CAST(? AS HUGEINT))")) {
        insert.setString(1, counter.toString());
        insert.setString(2, String.valueOf(progress.get(counter)));
        insert.executeUpdate();
      } catch (SQLException e) {
        throw failure(e);
      }
    }
  }

  private static BigInteger directed(BigInteger value, Identity identity) {
    return identity.step() < 0 ? value.negate() : value;
  }

  private static SluiceException failure(SQLException cause) {
    return new SluiceException(
        ErrorCode.DATA_FOLDER,
        "IDENTITY values could not be stored. Check the data folder's disk and permissions.",
        cause);
  }
}
