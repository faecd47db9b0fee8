package dev.sluice.cli;

import dev.sluice.driver.SluiceStatement;
import dev.sluice.error.Warning;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends a script's batches to the gateway, and prints their rows, warnings and errors. */
final class ScriptRunner {
  private static final Pattern LINE_END = Pattern.compile("\\r?\\n");

  private final Connection connection;
  private final OutputFormat format;
  private final Writer out;
  private final PrintWriter err;
  private final ProgressLine progress;

  private volatile @Nullable Statement running;
  private volatile boolean cancelled;
  private boolean printedResult;

  ScriptRunner(Connection connection, OutputFormat format, Surroundings surroundings) {
    this.connection = connection;
    this.format = format;
    this.out = surroundings.out();
    this.err = surroundings.err();
    this.progress =
        new ProgressLine(surroundings.terminals().test(Surroundings.Channel.ERROR), out, err);
  }

  /** Whether every batch succeeded. A failure ends only its batch; a cancel ends the script. */
  boolean run(Reader script) throws IOException {
    cancelled = false;
    printedResult = false;
    boolean succeeded = true;
    BatchReader batches = new BatchReader(script);
    for (Batch batch = batches.next(); batch != null && !cancelled; batch = batches.next()) {
      succeeded &= run(batch);
    }
    return succeeded;
  }

  /** May be called from any thread. */
  void cancel() {
    cancelled = true;
    Statement statement = running;
    try {
      if (statement != null) {
        statement.cancel();
      }
    } catch (SQLException e) {
      err.println(TerminalText.message("Could not cancel", e.getSQLState(), e.getMessage()));
    }
  }

  private boolean run(Batch batch) throws IOException {
    try (Statement statement = connection.createStatement()) {
      statement.unwrap(SluiceStatement.class).setProgressListener(progress);
      running = statement;
      try {
        progress.restart();
        printResults(statement, statement.execute(batch.sql()), batch);
      } catch (SQLException e) {
        progress.clear();
        if (!statement.isClosed()) {
          printWarnings(statement, batch);
        }
        throw e;
      } catch (IOException | UncheckedIOException e) {
        // Closing alone would run the rest of the batch, with nobody to see what it did.
        statement.cancel();
        throw e;
      } finally {
        running = null;
        progress.clear();
      }
      return true;
    } catch (SQLException e) {
      report("Error", e, batch);
      return false;
    }
  }

  private void printResults(Statement statement, boolean firstHasRows, Batch batch)
      throws SQLException, IOException {
    boolean hasRows = firstHasRows;
    while (hasRows || statement.getLargeUpdateCount() >= 0) {
      progress.clear();
      if (hasRows) {
        printRows(statement.getResultSet());
      } else if (format == OutputFormat.TABLE && statement.getLargeUpdateCount() > 0) {
        out.write("(" + TableWriter.rows(statement.getLargeUpdateCount()) + " affected)\n");
      }
      out.flush();
      printWarnings(statement, batch);
      progress.restart();
      hasRows = statement.getMoreResults();
    }
    progress.clear();
    printWarnings(statement, batch);
  }

  private void printWarnings(Statement statement, Batch batch) throws SQLException, IOException {
    for (SQLWarning warning = statement.getWarnings();
        warning != null;
        warning = warning.getNextWarning()) {
      if (Warning.PRINTED.equals(warning.getSQLState())) {
        out.flush();
        LINE_END
            .splitAsStream(String.valueOf(warning.getMessage()))
            .map(TerminalText::escape)
            .forEach(err::println);
      } else {
        report("Warning", warning, batch);
      }
    }
    statement.clearWarnings();
  }

  private void printRows(ResultSet result) throws SQLException, IOException {
    if (printedResult) {
      out.write('\n');
    }
    printedResult = true;
    List<OutputColumn> columns = OutputColumn.of(result.getMetaData());
    RowWriter writer = format.open(columns, out);
    while (result.next()) {
      progress.clear();
      writer.write(OutputColumn.read(columns, result));
    }
    progress.clear();
    writer.finish();
  }

  private void report(String kind, SQLException problem, Batch batch) throws IOException {
    out.flush();
    String message = batch.locate(String.valueOf(problem.getMessage()));
    err.println(TerminalText.message(kind, problem.getSQLState(), message));
  }
}
