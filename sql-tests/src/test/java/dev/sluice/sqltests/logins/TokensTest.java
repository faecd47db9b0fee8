package dev.sluice.sqltests.logins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.sluice.gateway.GatewaySettings;
import dev.sluice.protocol.Transport;
import dev.sluice.security.TokenIssuer;
import dev.sluice.testing.Sql;
import dev.sluice.testing.TestGateway;
import java.io.IOException;
import java.net.URI;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class TokensTest {
  private static final String ANA = "ana@example.com";
  private static final String APP = "0b1f6f3e-6d0c-4a57-9a55-3f1b1c2d4e5f";
  private static final String GROUP = "7c9e6679-7425-40de-944b-e07fc1f90ae7";

  private static LoopbackIssuer issuer;
  private static TestGateway gateway;

  @BeforeAll
  static void start() throws IOException, JOSEException, SQLException {
    issuer = new LoopbackIssuer();
    TokenIssuer trusted = new TokenIssuer(issuer.url(), LoopbackIssuer.AUDIENCE, "upn");
    gateway =
        TestGateway.start(
            settings ->
                settings.withProtection(
                    new GatewaySettings.Protection(Transport.PLAIN, trusted, false)));
    gateway.execute(
        """
        CREATE USER [ana@example.com] FROM EXTERNAL PROVIDER;
        CREATE USER loader FROM EXTERNAL PROVIDER WITH OBJECT_ID = '0B1F6F3E-6D0C-4A57-9A55-3F1B1C2D4E5F';
        CREATE USER analysts FROM EXTERNAL PROVIDER WITH OBJECT_ID = '%s', TYPE = X;
        CREATE USER local_user WITHOUT LOGIN;
        CREATE ROLE readers;
        ALTER ROLE readers ADD MEMBER analysts;
        USE master;
        CREATE USER [ana@example.com] FROM EXTERNAL PROVIDER;
        """
            .formatted(GROUP));
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
    issuer.close();
  }

  private static Connection connect(String token) throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("accessToken", token);
    return DriverManager.getConnection(gateway.jdbcUrl(), properties);
  }

  private static List<String> who(JWTClaimsSet.Builder claims) throws SQLException, JOSEException {
    try (Connection connection = connect(issuer.sign(claims))) {
      return Sql.rows(
          connection,
          "SELECT SUSER_SNAME(), USER_NAME(), IS_MEMBER('readers'), IS_MEMBER('analysts')");
    }
  }

  private static void assertRefused(String token, String reason) {
    assertThatThrownBy(() -> connect(token))
        .hasMessageContaining(reason)
        .hasMessageNotContaining(token)
        .isInstanceOfSatisfying(
            SQLException.class, e -> assertThat(e.getSQLState()).isEqualTo("28000"));
  }

  private static JWTClaimsSet.Builder member(String name) {
    return issuer.claims(name).claim("groups", List.of("another", GROUP));
  }

  private static Date in(int seconds) {
    return Date.from(Instant.now().plusSeconds(seconds));
  }

  @Test
  void aTokenLeadsToAUserByNameOrObjectIdOrGroup() throws SQLException, JOSEException {
    assertThat(who(issuer.claims("Ana@Example.com"))).containsExactly(ANA + "|" + ANA + "|0|0");
    assertThat(who(issuer.claims(null).claim("oid", APP))).containsExactly("loader|loader|0|0");
    assertThat(who(member(ANA))).containsExactly(ANA + "|" + ANA + "|1|1");
    assertThat(who(member("bo@example.com"))).containsExactly("bo@example.com|bo@example.com|1|1");
  }

  @Test
  void aNameInATokenTakesOverNobody() throws SQLException, JOSEException {
    assertRefused(issuer.sign(issuer.claims("bo@example.com")), "no enabled login");
    assertRefused(
        issuer.sign(issuer.claims("bo@example.com").claim("oid", GROUP)), "no enabled login");
    assertRefused(
        issuer.sign(issuer.claims("bo@example.com").claim("groups", List.of(APP, ANA))),
        "no enabled login");
    for (String name : List.of("admin", "system", "loader", "analysts", ANA + " ")) {
      assertRefused(issuer.sign(member(name)), "could pass for");
    }
    assertThat(who(member("dbo"))).containsExactly("dbo|NULL|NULL|NULL");
    assertThat(who(member("local_user"))).containsExactly("local_user|NULL|NULL|NULL");
    assertThatThrownBy(() -> gateway.connectAs(ANA, "any")).hasMessageContaining("Login failed");
  }

  @Test
  void claimsAreChecked() throws JOSEException {
    assertRefused(issuer.sign(issuer.claims(ANA).audience("api://other")), "aud");
    assertRefused(issuer.sign(issuer.claims(ANA).audience((String) null)), "aud");
    assertRefused(issuer.sign(issuer.claims(ANA).issuer(issuer.url() + "other")), "iss");
    assertRefused(issuer.sign(issuer.claims(ANA).expirationTime(in(-1))), "Expired");
    assertRefused(issuer.sign(issuer.claims(ANA).expirationTime(null)), "exp");
    assertRefused(issuer.sign(issuer.claims(ANA).notBeforeTime(in(600))), "before");
    assertRefused(issuer.sign(issuer.claims(ANA).claim("groups", 5)), "well-formed");
  }

  @Test
  void onlyTheIssuersPresentKeysSign() throws JOSEException, SQLException {
    RSAKey first = issuer.key();
    RSAKey second = LoopbackIssuer.newKey("second");
    SignedJWT confused =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.HS256).keyID(first.getKeyID()).build(),
            issuer.claims(ANA).build());
    confused.sign(new MACSigner(first.toRSAPublicKey().getEncoded()));

    assertRefused(confused.serialize(), "issuer's keys");
    assertRefused(new PlainJWT(issuer.claims(ANA).build()).serialize(), "not a signed JWT");
    assertRefused("neither.a.token", "not a signed JWT");
    assertRefused(
        LoopbackIssuer.sign(
            issuer.claims(ANA), new RSAKey.Builder(second).keyID(first.getKeyID()).build()),
        "issuer's keys");
    assertThat(who(issuer.claims(ANA))).hasSize(1);

    issuer.rotate(second);
    assertThat(who(issuer.claims(ANA))).hasSize(1);

    int fetches = issuer.keyFetches.get();
    String retired = LoopbackIssuer.sign(issuer.claims(ANA), first);
    for (int i = 0; i < 20; i++) {
      assertRefused(retired, "key");
    }
    assertThat(issuer.keyFetches.get() - fetches).isLessThanOrEqualTo(4);
    assertThat(who(issuer.claims(ANA))).hasSize(1);
  }

  @Test
  void aSessionEndsWithItsToken() throws JOSEException, SQLException {
    Connection connection = null;
    // A busy machine may take longer to log in than a short token lasts.
    for (int seconds = 2; connection == null; seconds *= 2) {
      try {
        connection = connect(issuer.sign(issuer.claims(ANA).expirationTime(in(seconds))));
      } catch (SQLException e) {
        assertThat(e.getMessage()).contains("Expired");
      }
    }
    try (Connection expiring = connection) {
      assertThatThrownBy(
              () -> Sql.execute(expiring, "DECLARE @n int = 0; WHILE 1 = 1 SET @n = 1 - @n"))
          .hasMessageContaining("token expired");
      assertThat(expiring.isClosed()).isTrue();
    }
  }

  @Test
  void aDisabledLoginIsNotLetInByItsGroup() throws JOSEException, SQLException {
    gateway.execute("CREATE LOGIN [cy@example.com] FROM EXTERNAL PROVIDER");
    String token = issuer.sign(member("cy@example.com"));
    try (Connection cy = connect(token)) {
      gateway.execute("ALTER LOGIN [cy@example.com] DISABLE");
      assertThat(cy.isValid(0)).isFalse();
    }
    assertRefused(token, "no enabled login");
  }

  @Test
  void keysAreNeverFetchedInClearBeyondLoopback() {
    assertThatThrownBy(() -> new TokenIssuer(URI.create("http://issuer.invalid"), "a", "upn"))
        .hasMessageContaining("https://");
  }
}
