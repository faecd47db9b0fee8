package dev.sluice.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Debian's PostgreSQL, in a time zone far from UTC, and ordering text as English does. */
public final class Postgres extends DatabaseServer {
  private final Path programs;

  private Postgres(Path programs) {
    super("postgresql");
    this.programs = programs;
  }

  /** Starts one, or skips the calling test if PostgreSQL is not installed. */
  public static Postgres start() {
    Optional<Path> programs =
        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin"))
            .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
            .max(Comparator.naturalOrder());
    Prerequisites.require(programs.isPresent(), "PostgreSQL");
    Postgres server = new Postgres(programs.orElseThrow());
    server.initialize();
    server.startFirstTime();
    server.executeIn(server.firstDatabase(), "CREATE DATABASE " + DATABASE);
    return server;
  }

  private void initialize() {
    try {
      Path passwordFile = Files.writeString(folder().resolve("password"), password());
      if (IS_ROOT) {
        run(List.of("chown", "-R", "postgres", folder().toString()));
      }
      run(
          command(
              "initdb",
              "--no-sync",
              "--username=" + user(),
              "--pwfile=" + passwordFile,
              "--auth=scram-sha-256",
              "--encoding=UTF8",
              "--locale=C.UTF-8",
              "--locale-provider=icu",
              "--icu-locale=en-US"));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  List<String> serverCommand() {
    return command(
        "postgres",
        "--port=" + port(),
        "--listen_addresses=127.0.0.1",
        "--unix_socket_directories=",
        "--timezone=Asia/Kathmandu",
        "--fsync=off",
        "--synchronous_commit=off",
        "--full_page_writes=off");
  }

  @Override
  void shutDown(Process server) {
    if (server.isAlive()) {
      run(command("pg_ctl", "stop", "--mode=fast"));
    }
  }

  @Override
  String firstDatabase() {
    return "postgres";
  }

  /** PostgreSQL refuses to run as root, and its package makes a user for it. */
  private List<String> command(String program, String... arguments) {
    List<String> command = new ArrayList<>();
    if (IS_ROOT) {
      command.addAll(List.of("runuser", "-u", "postgres", "--"));
    }
    command.addAll(List.of(programs.resolve(program).toString(), "-D", folder() + "/data"));
    command.addAll(List.of(arguments));
    return command;
  }
}
