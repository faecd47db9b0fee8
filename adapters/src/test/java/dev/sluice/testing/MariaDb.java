package dev.sluice.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Debian's MariaDB, in a time zone far from UTC, with Debian's case-blind collation. */
public final class MariaDb extends DatabaseServer {
  private static final Path SERVER = Path.of("/usr/sbin/mariadbd");

  private MariaDb() {
    super("mariadb");
  }

  /** Starts one, or skips the calling test if MariaDB is not installed. */
  public static MariaDb start() {
    Prerequisites.require(Files.isExecutable(SERVER), "MariaDB");
    MariaDb server = new MariaDb();
    server.initialize();
    server.startFirstTime();
    return server;
  }

  private void initialize() {
    run(command("/usr/bin/mariadb-install-db", "--skip-test-db", "--skip-name-resolve"));
    try {
      Files.writeString(
          folder().resolve("init.sql"),
          """
          CREATE DATABASE IF NOT EXISTS %1$s;
          CREATE USER IF NOT EXISTS '%2$s'@'127.0.0.1' IDENTIFIED BY '%3$s';
          GRANT ALL ON *.* TO '%2$s'@'127.0.0.1' WITH GRANT OPTION;
          """
              .formatted(DATABASE, user(), password()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  List<String> serverCommand() {
    return command(
        SERVER.toString(),
        "--port=" + port(),
        "--bind-address=127.0.0.1",
        "--socket=" + folder().resolve("socket"),
        "--init-file=" + folder().resolve("init.sql"),
        "--skip-name-resolve",
        "--character-set-server=utf8mb4",
        "--collation-server=utf8mb4_general_ci",
        "--default-time-zone=+05:45");
  }

  @Override
  void shutDown(Process server) {
    server.destroy();
  }

  @Override
  String firstDatabase() {
    return DATABASE;
  }

  private List<String> command(String program, String... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                program,
                "--no-defaults",
                "--datadir=" + folder().resolve("data"),
                "--tmpdir=" + folder(),
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-flush-method=nosync",
                "--innodb-doublewrite=0",
                "--innodb-log-file-size=16M",
                "--debug-no-sync"));
    if (IS_ROOT) {
      command.add("--user=root");
    }
    command.addAll(List.of(arguments));
    return command;
  }
}
