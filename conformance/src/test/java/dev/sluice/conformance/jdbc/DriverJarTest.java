package dev.sluice.conformance.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.Prerequisites;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;

class DriverJarTest {
  private static final int JAVA_11 = 55;
  private static final int MAJOR_VERSION_OFFSET = 6;

  @Test
  void isSmallAndHoldsOnlyOurOwnClassesForJava11() throws Exception {
    Path file = Path.of(IsolatedDriverFixture.DRIVER.toURI());
    Prerequisites.require(Files.isRegularFile(file), "The driver's jar, which mvn verify builds,");
    assertThat(Files.size(file)).isLessThanOrEqualTo(8_000_000);
    try (JarFile jar = new JarFile(file.toFile())) {
      List<JarEntry> classes =
          jar.stream().filter(entry -> entry.getName().endsWith(".class")).toList();
      assertThat(classes).isNotEmpty();
      for (JarEntry entry : classes) {
        assertThat(entry.getName()).matches("dev/sluice/(driver|wire)/.*");
        ByteBuffer bytes = ByteBuffer.wrap(jar.getInputStream(entry).readAllBytes());
        assertThat((int) bytes.getShort(MAJOR_VERSION_OFFSET)).isEqualTo(JAVA_11);
      }
    }
  }
}
