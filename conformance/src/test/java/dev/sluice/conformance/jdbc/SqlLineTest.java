package dev.sluice.conformance.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sluice.testing.TestGateway;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import sqlline.SqlLine;

class SqlLineTest extends GatewayFixture {
  @Test
  void runsAScriptAndBrowses(@TempDir Path folder) throws Exception {
    Path script =
        Files.writeString(
            folder.resolve("script.sql"),
            """
            !tables big_sales
            !columns regions
            !autocommit off
            INSERT INTO digits VALUES (100);
            !rollback
            INSERT INTO digits VALUES (1000);
            !commit
            SELECT SUM(d) AS total FROM digits;
            SELECT r.name, SUM(s.amount) AS amount
            FROM sales s JOIN regions r ON r.id = s.region GROUP BY r.name ORDER BY r.name;
            """);
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    SqlLine sqlLine = new SqlLine();
    sqlLine.setOutputStream(output);
    sqlLine.setErrorStream(output);
    String[] arguments = {
      "-u",
      gateway.jdbcUrl(),
      "-n",
      "admin",
      "-p",
      TestGateway.PASSWORD,
      "--outputformat=csv",
      "--historyfile=" + folder.resolve("history"),
      "--run=" + script
    };
    SqlLine.Status status = sqlLine.begin(arguments, InputStream.nullInputStream(), false);
    assertThat(output.toString(UTF_8))
        .contains(
            "'sluice','dbo','big_sales','VIEW'",
            "'regions','name','12','varchar','10'",
            "'1045'",
            "'North','30.75'",
            "'South','5.00'")
        .doesNotContain("Error", "Exception");
    assertThat(status).isEqualTo(SqlLine.Status.OK);
  }
}
