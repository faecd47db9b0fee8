package dev.sluice.sqltests;

import dev.sluice.testing.Sql;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import net.hydromatic.quidem.AbstractCommand;
import net.hydromatic.quidem.Command;
import net.hydromatic.quidem.Quidem;
import org.jspecify.annotations.Nullable;

/** Runs a Quidem script. One that passes comes back unchanged. */
final class QuidemScript {
  private static final String LAKE = "${lake}";
  private static final String CONNECT = "!use gateway\n";
  private static final Pattern STACK_FRAME =
      Pattern.compile("^\t(at |\\.\\.\\. \\d+ more).*\n", Pattern.MULTILINE);

  private QuidemScript() {}

  /** The script with what really happened in the place of each expectation that was not met. */
  static String run(String script, Path lake, Callable<Connection> connections) {
    String lakePath = lake.toUri().getRawPath().replaceFirst("/$", "");
    StringWriter output = new StringWriter();
    new Quidem(
            Quidem.configBuilder()
                .withReader(new StringReader(CONNECT + script.replace(LAKE, lakePath)))
                .withWriter(output)
                .withConnectionFactory((name, reference) -> reference ? null : connections.call())
                .withCommandHandler(QuidemScript::command)
                .withStackLimit(-1)
                .build())
        .execute();
    String transcript = output.toString().replace(System.lineSeparator(), "\n");
    return STACK_FRAME
        .matcher(transcript.substring(CONNECT.length()))
        .replaceAll("")
        .replace(lakePath, LAKE);
  }

  private static @Nullable Command command(List<String> lines, List<String> content, String name) {
    return switch (name) {
      case "run" -> new Run(List.copyOf(lines));
      case "warnings" -> new Warnings(List.copyOf(lines), List.copyOf(content));
      default -> null;
    };
  }

  /** {@code !run}: the statement must succeed, whatever it gives. */
  private static final class Run extends AbstractCommand {
    private final List<String> lines;

    Run(List<String> lines) {
      this.lines = lines;
    }

    @Override
    public void execute(Context context, boolean execute) throws SQLException {
      if (execute) {
        Sql.execute(context.connection(), context.previousSqlCommand().sql);
      }
      context.echo(lines);
    }
  }

  /** {@code !warnings}: runs the statement to its last row and lists its warnings. */
  private static final class Warnings extends AbstractCommand {
    private final List<String> lines;
    private final List<String> expected;

    Warnings(List<String> lines, List<String> expected) {
      this.lines = lines;
      this.expected = expected;
    }

    @Override
    public void execute(Context context, boolean execute) throws SQLException {
      if (execute) {
        try (Statement statement = context.connection().createStatement()) {
          if (statement.execute(context.previousSqlCommand().sql)) {
            ResultSet result = statement.getResultSet();
            Sql.rows(result);
          }
          for (SQLWarning warning = statement.getWarnings();
              warning != null;
              warning = warning.getNextWarning()) {
            context.writer().println(warning.getMessage());
          }
        }
      } else {
        context.echo(expected);
      }
      context.echo(lines);
    }
  }
}
