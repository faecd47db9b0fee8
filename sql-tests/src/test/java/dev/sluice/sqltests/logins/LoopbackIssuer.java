package dev.sluice.sqltests.logins;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.util.Date;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** An OpenID Connect issuer with one signing key at a time. */
final class LoopbackIssuer implements AutoCloseable {
  static final String AUDIENCE = "api://sluice";

  final AtomicInteger keyFetches = new AtomicInteger();
  private final HttpServer server;
  private volatile RSAKey key = newKey("first");

  LoopbackIssuer() throws IOException, JOSEException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    serve(
        "/tenant/.well-known/openid-configuration",
        () -> "{\"issuer\":\"%s\",\"jwks_uri\":\"%skeys\"}".formatted(url(), url()));
    serve(
        "/tenant/keys",
        () -> {
          keyFetches.incrementAndGet();
          return new JWKSet(key).toString();
        });
    server.start();
  }

  static RSAKey newKey(String id) throws JOSEException {
    return new RSAKeyGenerator(2048).keyID(id).generate();
  }

  static String sign(JWTClaimsSet.Builder claims, RSAKey with) throws JOSEException {
    SignedJWT token =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(with.getKeyID()).build(),
            claims.build());
    token.sign(new RSASSASigner(with));
    return token.serialize();
  }

  String sign(JWTClaimsSet.Builder claims) throws JOSEException {
    return sign(claims, key);
  }

  URI url() {
    return URI.create("http://localhost:" + server.getAddress().getPort() + "/tenant/");
  }

  RSAKey key() {
    return key;
  }

  void rotate(RSAKey next) {
    key = next;
  }

  /** Those of a good token, which lasts an hour. */
  JWTClaimsSet.Builder claims(String name) {
    return new JWTClaimsSet.Builder()
        .issuer(url().toString())
        .audience(AUDIENCE)
        .subject("subject of " + name)
        .claim("upn", name)
        .expirationTime(Date.from(Instant.now().plusSeconds(3600)));
  }

  private void serve(String path, Supplier<String> document) {
    server.createContext(
        path,
        exchange -> {
          try (exchange) {
            byte[] body = document.get().getBytes(UTF_8);
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
