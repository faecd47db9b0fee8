package dev.sluice.ddl;

import dev.sluice.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;

class MistakesTest extends DefinitionFixture {
  @ParameterizedTest(name = "{0}")
  @CsvFileSource(resources = "mistakes.txt", delimiter = '|', quoteCharacter = '`')
  void isRefusedInPlaceAndChangesNothing(String sql, ErrorCode code, String message)
      throws IOException {
    Files.writeString(files.resolve("a.csv"), "1\n");
    run(
        """
        CREATE MASTER KEY;
        CREATE DATABASE SCOPED CREDENTIAL k WITH IDENTITY = 'me', SECRET = 's3cret';
        CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = '%1$s', CREDENTIAL = k);
        CREATE EXTERNAL DATA SOURCE blobs WITH (LOCATION = '%1$s', TYPE = BLOB_STORAGE);
        CREATE EXTERNAL FILE FORMAT f WITH (FORMAT_TYPE = DELIMITEDTEXT);
        CREATE EXTERNAL TABLE e (a int) WITH (LOCATION = 'a.csv', DATA_SOURCE = s, FILE_FORMAT = f);
        CREATE SCHEMA stage;
        CREATE TABLE stage.t (a int);
        CREATE VIEW v AS SELECT 1 AS a;
        """
            .formatted(files.toUri()));
    assertFails(sql, code, message);
  }
}
