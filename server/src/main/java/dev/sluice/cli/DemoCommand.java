package dev.sluice.cli;

import dev.sluice.gateway.Gateway;
import dev.sluice.gateway.GatewaySettings;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "demo", description = "Make a small lake, and join it to a SQLite database.")
final class DemoCommand implements Callable<Integer> {
  private final Surroundings surroundings;

  DemoCommand(Surroundings surroundings) {
    this.surroundings = surroundings;
  }

  @Override
  public Integer call() throws IOException, SQLException {
    try (Cleanup cleanup = new Cleanup()) {
      Path folder = cleanup.temporaryFolder();
      DemoLake lake = DemoLake.create(folder.resolve("lake"));
      String password = UUID.randomUUID().toString();
      Gateway gateway =
          cleanup.add(
              Gateway.start(
                  GatewaySettings.of(folder.resolve("data"))
                      .withQuickHashing()
                      .withAddress(GatewaySettings.DEFAULT_HOST, 0)
                      .withAllowedDirectories(List.of(lake.folder()))
                      .withAdminPassword(password)));
      Connection connection =
          cleanup.add(DriverManager.getConnection(gateway.jdbcUrl(), "admin", password));
      ScriptRunner runner = new ScriptRunner(connection, OutputFormat.TABLE, surroundings);

      surroundings.out().write("-- Through the JDBC driver, to " + gateway.jdbcUrl() + "\n");
      for (String step : lake.steps()) {
        surroundings.out().write("\n" + step);
        surroundings.out().flush();
        if (!runner.run(new StringReader(step))) {
          return 1;
        }
      }
      return 0;
    }
  }
}
