package dev.sluice.sql.parse;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.error.SluiceException;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RedactionTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          WITH IDENTITY = 'i', secret=N'a''b', x = 1 => WITH IDENTITY = 'i', secret='***', x = 1
          (CONNECTION_OPTIONS /* c */ = 'Pwd=x;') => (CONNECTION_OPTIONS /* c */ = '***')
          PASSWORD = "x" SELECT 1 => PASSWORD = '***' SELECT 1
          SECRET 'x' => SECRET '***'
          SECRET = ab+c/d== ; => SECRET = '***' ;
          SECRET = 'a' b c' ; SELECT 1 => SECRET = '***'
          L = 'https://a.net/c?sv=1&sig=x&se=2' => L = 'https://a.net/c?***'
          L = 'postgresql://u:p@ss/w@host:5432' => L = 'postgresql://***@host:5432'
          L = 'postgresql://me@corp:pw@host' => L = 'postgresql://***@host'
          SELECT 1 -- SECRET = 'x' => SELECT 1 -- SECRET =***
          EXEC('a SECRET = ''x''') => EXEC('a SECRET =***')
          """)
  void masks(String sql, String expected) {
    assertThat(TSqlParser.redact(sql)).isEqualTo(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT password, secret FROM t WHERE a = 'why?' AND b = ?",
        "LOCATION = 'wasbs://raw@acct.blob.core.windows.net:443/a'",
        "LOCATION = 'postgresql://host:5432'"
      })
  void leavesOtherTextAlone(String sql) {
    assertThat(TSqlParser.redact(sql)).isEqualTo(sql);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "CREATE MASTER KEY ENCRYPTION BY PASSWORD = hunter2",
        "CREATE MASTER KEY ENCRYPTION BY PASSWORD hunter2",
        "CREATE MASTER KEY ENCRYPTION BY PASSWORD = \"hunter2\"",
        "CREATE MASTER KEY ENCRYPTION BY PASSWORD 'hunter2'",
        "CREATE DATABASE SCOPED CREDENTIAL c WITH SECRET = 'a'hunter2'b'",
        "CREATE DATABASE SCOPED CREDENTIAL c WITH SECRET = 'hunter2",
        "CREATE DATABASE SCOPED CREDENTIAL c WITH SECRET = 'a'b hunter2 'c'",
        "CREATE DATABASE SCOPED CREDENTIAL c WITH SECRET = 'a' + 'hunter2'",
        "CREATE DATABASE SCOPED CREDENTIAL c WITH IDENTITY = 'i, SECRET = 'hunter2'",
        "CREATE EXTERNAL DATA SOURCE s WITH (LOCATION = https://u:hunter2@h)",
        "CREATE EXTERNAL DATA SOURCE s WITH (LOCATION \"https://a?sig=hunter2\")"
      })
  void aMistypedSecretIsInNeitherTheErrorNorTheMaskedText(String sql) {
    assertThatThrownBy(() -> TSqlParser.parse(sql))
        .isInstanceOf(SluiceException.class)
        .hasMessageNotContaining("hunter2");
    assertThat(TSqlParser.redact(sql)).doesNotContain("hunter2");
  }

  @Test
  void aQuotedSecretIsMaskedWhateverItHolds() {
    String[] pieces = {"''", "\"", "[", "--", "/*", "*/", "\nGO\n", ";", " ", "://", "@", "=", "z"};
    Random random = new Random(3);
    for (int round = 0; round < 500; round++) {
      StringBuilder secret = new StringBuilder();
      random.ints(8, 0, pieces.length).forEach(index -> secret.append(pieces[index]));
      assertThat(TSqlParser.redact("(SECRET = '" + secret + "', a = 'b')"))
          .isEqualTo("(SECRET = '***', a = 'b')");
    }
  }
}
