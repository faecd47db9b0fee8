package dev.sluice.sqltests.logins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sluice.driver.SluiceDataSource;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.protocol.ServerCertificates;
import dev.sluice.protocol.Transport;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TlsTest {
  private static final String STORE_PASSWORD = "store-password";

  @TempDir static Path folder;

  private static Path store;
  private static Path authority;
  private static Path certificate;
  private static Path key;

  /** A private authority, and a certificate from it that names localhost alone. */
  @BeforeAll
  static void issue() throws IOException, InterruptedException, GeneralSecurityException {
    store = folder.resolve("server.p12");
    keytool("-alias ca -dname CN=authority -ext bc:c");
    keytool("-alias server -dname CN=server -signer ca -ext san=dns:localhost");
    char[] password = STORE_PASSWORD.toCharArray();
    KeyStore keys = KeyStore.getInstance(store.toFile(), password);
    authority = pem("ca.pem", "CERTIFICATE", keys.getCertificate("ca").getEncoded());
    certificate = pem("server.pem", "CERTIFICATE", keys.getCertificate("server").getEncoded());
    key = pem("server.key", "PRIVATE KEY", keys.getKey("server", password).getEncoded());
    keys.deleteEntry("ca");
    try (var out = Files.newOutputStream(store)) {
      keys.store(out, password);
    }
  }

  private static void keytool(String arguments) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(),
                "-keystore",
                store.toString(),
                "-storepass",
                STORE_PASSWORD));
    command.addAll(List.of(("-genkeypair -keyalg EC " + arguments).split(" ")));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }

  private static Path pem(String name, String label, byte[] bytes) throws IOException {
    return Files.writeString(
        folder.resolve(name),
        "-----BEGIN %s-----\r\n%s\r\n-----END %s-----\r\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(bytes), label));
  }

  private static TestGateway start(SSLContext tls) throws IOException {
    return TestGateway.start(
        settings ->
            settings.withProtection(
                new GatewaySettings.Protection(new Transport(tls, false), null, false)));
  }

  private static SluiceDataSource source(TestGateway gateway, String host, Path trusted) {
    SluiceDataSource source = new SluiceDataSource();
    source.setUrl(gateway.jdbcUrl().replace("127.0.0.1", host));
    source.setUser("admin");
    source.setPassword(TestGateway.PASSWORD);
    source.setTrustedCertificates(trusted == null ? null : trusted.toString());
    return source;
  }

  private static void assertServes(TestGateway gateway) throws SQLException {
    try (Connection connection = source(gateway, "localhost", authority).getConnection()) {
      assertThat(Sql.rows(connection, "SELECT value FROM GENERATE_SERIES(1, 50000)"))
          .hasSize(50_000);
    }
  }

  @Test
  void theDriverChecksTheChainAndTheName() throws IOException, SQLException {
    try (TestGateway gateway = start(ServerCertificates.fromPem(certificate, key))) {
      assertServes(gateway);

      assertThatThrownBy(source(gateway, "127.0.0.1", authority)::getConnection)
          .hasCauseInstanceOf(SSLHandshakeException.class)
          .hasMessageContaining("subject alternative names");
      SluiceDataSource untrusting = source(gateway, "localhost", null);
      untrusting.setEncrypt(true);
      assertThatThrownBy(untrusting::getConnection)
          .hasCauseInstanceOf(SSLHandshakeException.class)
          .hasMessageContaining("trustedCertificates");
      SluiceDataSource plain = source(gateway, "localhost", null);
      plain.setLoginTimeout(1);
      assertThatThrownBy(plain::getConnection).hasMessageContaining("set the property encrypt");
    }
  }

  @Test
  void aKeystoreServesToo() throws IOException, SQLException {
    try (TestGateway gateway = start(ServerCertificates.fromPkcs12(store, STORE_PASSWORD))) {
      assertServes(gateway);
    }
  }

  @Test
  void unusableFilesAreRefusedAtTheStart() throws IOException, GeneralSecurityException {
    KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
    generator.initialize(256);
    Path another =
        pem("another.key", "PRIVATE KEY", generator.generateKeyPair().getPrivate().getEncoded());
    Path traditional = pem("old.key", "EC PRIVATE KEY", new byte[8]);

    assertThatThrownBy(() -> ServerCertificates.fromPem(certificate, another))
        .hasMessageContaining("is not the key of");
    assertThatThrownBy(() -> ServerCertificates.fromPem(certificate, traditional))
        .hasMessageContaining("openssl pkey");
    assertThatThrownBy(() -> ServerCertificates.fromPem(key, key))
        .hasMessageContaining("no PEM certificate");
    assertThatThrownBy(() -> ServerCertificates.fromPkcs12(store, "wrong-one"))
        .hasMessageContaining("SLUICE_TLS_PASSWORD")
        .hasMessageNotContaining("wrong-one");
  }

  /** Only the rule is asked, so nothing listens. */
  @Test
  void anAddressBeyondLoopbackNeedsTlsOrAProxy() {
    Transport tls = new Transport(ServerCertificates.fromPem(certificate, key), false);
    for (String host : List.of("0.0.0.0", "::", "192.0.2.1")) {
      assertThatThrownBy(() -> Transport.PLAIN.requireFitFor(host))
          .hasMessageContaining("needs TLS");
      assertThatCode(() -> tls.requireFitFor(host)).doesNotThrowAnyException();
      assertThatCode(() -> new Transport(null, true).requireFitFor(host))
          .doesNotThrowAnyException();
    }
  }
}
