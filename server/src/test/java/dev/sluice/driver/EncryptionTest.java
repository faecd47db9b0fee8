package dev.sluice.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Only the choice is tested here, so nothing is resolved or dialled. */
class EncryptionTest {
  @ParameterizedTest
  @CsvSource({
    "127.0.0.1, , false",
    "LOCALHOST, , false",
    "[::1], , false",
    "127.0.0.1, TRUE, true",
    "gateway.invalid, , true",
    "192.0.2.1, , true",
    "127.0.0.1.invalid, , true",
    "127.0.0.999, , true",
    "localhost.invalid, , true",
    "gateway.invalid, false, false"
  })
  void tlsIsTheDefaultBeyondLoopback(String host, String encrypt, boolean on) throws SQLException {
    assertThat(Encryption.of(host, encrypt, null).isOn()).isEqualTo(on);
  }

  @Test
  void aMistakeNeverMeansClearText() {
    assertThatThrownBy(() -> Encryption.of("localhost", "yes", null))
        .hasMessageContaining("true or false");
    assertThatThrownBy(() -> Encryption.of("localhost", "false", "ca.pem"))
        .hasMessageContaining("cannot go with");
    assertThatThrownBy(() -> Encryption.of("localhost", null, "missing.pem"))
        .hasMessageContaining("readable file");
  }
}
