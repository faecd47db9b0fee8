package dev.sluice.sqltests;

import static org.junit.jupiter.api.Assertions.fail;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.util.diff.DiffUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs each script under {@code sql/} in a database of its own, with acceleration and without. See
 * this module's README.
 */
class SqlScriptsTest {
  private static final Path SCRIPTS = Path.of("src/test/resources/sql");
  private static final Path LAKE = Path.of("src/test/resources/lake").toAbsolutePath();

  private static TestGateway gateway;
  private static TestGateway plainGateway;

  @BeforeAll
  static void startGateway() throws IOException {
    gateway = TestGateway.start(settings -> settings.withAllowedDirectories(List.of(LAKE)));
    plainGateway = TestGateway.start(settings -> settings.withAllowedDirectories(List.of(LAKE)));
  }

  @AfterAll
  static void stopGateway() throws IOException {
    gateway.close();
    plainGateway.close();
  }

  @TestFactory
  List<DynamicTest> scripts() throws IOException {
    String wanted = System.getProperty("sluice.scripts", "");
    try (Stream<Path> files = Files.walk(SCRIPTS)) {
      List<DynamicTest> tests =
          files
              .map(file -> SCRIPTS.relativize(file).toString())
              .filter(name -> name.endsWith(".iq") && name.contains(wanted))
              .sorted()
              .flatMap(
                  name ->
                      Stream.of(
                          dynamicTest(name, () -> check(name, gateway, "ON")),
                          dynamicTest(
                              name + " unaccelerated", () -> check(name, plainGateway, "OFF"))))
              .toList();
      return tests.isEmpty() ? fail("No script's path contains '" + wanted + "'.") : tests;
    }
  }

  private static void check(String name, TestGateway gateway, String acceleration)
      throws IOException, SQLException {
    String database = name.replaceFirst("\\.iq$", "").replaceAll("\\W", "_");
    gateway.execute("CREATE DATABASE [" + database + "]");
    Path file = SCRIPTS.resolve(name);
    String expected = Files.readString(file);
    String actual =
        QuidemScript.run(
            expected,
            LAKE,
            () -> {
              Connection session = gateway.connect(database);
              Sql.execute(session, "SET ACCELERATION " + acceleration);
              return session;
            });

    if (Boolean.getBoolean("sluice.regenerate")) {
      Files.writeString(file, actual);
      return;
    }
    List<String> changes =
        DiffUtils.diff(expected.lines().toList(), actual.lines().toList()).getDeltas().stream()
            .map(Object::toString)
            .toList();
    if (!changes.isEmpty()) {
      fail(name + " gave other output:\n" + String.join("\n", changes));
    }
  }
}
