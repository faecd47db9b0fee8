package dev.sluice.conformance.slt;

import com.google.common.collect.Iterables;
import dev.sluice.testing.TestGateway;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** Runs scripts as they are written, each in a database of its own. Threads may share one. */
final class ScriptRunner {
  private static final int TIMEOUT_SECONDS = 120;
  private static final int VALUES_SHOWN = 9;

  /** A crash is a failure that no entry in the list excuses. */
  private record Failure(String description, boolean isCrash) {}

  private final TestGateway gateway;
  private final KnownFailures known;
  private final AtomicInteger databases = new AtomicInteger();

  ScriptRunner(TestGateway gateway, KnownFailures known) {
    this.gateway = gateway;
    this.known = known;
  }

  Report run(Script script) throws SQLException {
    String database = "slt" + databases.incrementAndGet();
    gateway.execute("CREATE DATABASE " + database);
    Report report;
    try (Connection connection = gateway.connect(database);
        Statement statement = connection.createStatement()) {
      statement.setQueryTimeout(TIMEOUT_SECONDS);
      report = run(script, statement);
    }
    gateway.execute("DROP DATABASE " + database);
    return report;
  }

  private Report run(Script script, Statement statement) {
    List<Case> failed = new ArrayList<>();
    List<String> surprises = new ArrayList<>();
    for (Case one : script.cases()) {
      String place = script.place(one);
      Optional<Failure> failure = attempt(one, statement);
      if (failure.isPresent()) {
        failed.add(one);
        if (failure.get().isCrash() || !known.lists(place)) {
          surprises.add(
              String.join("\t", place, failure.get().description(), one.sql()).replace('\n', ' '));
        }
      } else if (known.lists(place)) {
        surprises.add(place + "\tpasses, but is listed as a known failure");
      }
    }
    int queries = queriesIn(script.cases());
    int failedQueries = queriesIn(failed);
    return new Report(
        queries,
        failedQueries,
        script.cases().size() - queries,
        failed.size() - failedQueries,
        surprises);
  }

  private static int queriesIn(List<Case> cases) {
    return Iterables.size(Iterables.filter(cases, Case.Query.class));
  }

  private static Optional<Failure> attempt(Case one, Statement statement) {
    boolean mustFail = one instanceof Case.Command command && command.mustFail();
    try {
      if (one instanceof Case.Query query) {
        return compare(query, statement);
      }
      statement.execute(one.sql());
      return mustFail ? Optional.of(new Failure("succeeded", false)) : Optional.empty();
    } catch (SQLException e) {
      boolean isCrash = String.valueOf(e.getSQLState()).matches("XX000|08...|HYT00|null");
      return mustFail && !isCrash
          ? Optional.empty()
          : Optional.of(new Failure(e.getSQLState() + " " + e.getMessage(), isCrash));
    }
  }

  private static Optional<Failure> compare(Case.Query query, Statement statement)
      throws SQLException {
    try (ResultSet result = statement.executeQuery(query.sql())) {
      List<String> actual = Answers.of(result, query);
      if (actual.equals(query.expected())) {
        return Optional.empty();
      }
      String difference =
          "gave %s, expected %s"
              .formatted(
                  Iterables.limit(actual, VALUES_SHOWN),
                  Iterables.limit(query.expected(), VALUES_SHOWN));
      return Optional.of(new Failure(difference, false));
    }
  }
}
