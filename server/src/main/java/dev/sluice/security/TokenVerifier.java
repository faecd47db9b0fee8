package dev.sluice.security;

import com.google.common.collect.Sets;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URI;
import java.net.URL;
import java.text.ParseException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Checks a bearer token's signature, issuer, audience and times. The issuer's keys are fetched at
 * the first login, every five minutes, and when a token names an unknown one, but at most twice in
 * 30 seconds. Thread-safe.
 */
final class TokenVerifier {
  private static final Logger LOG = LoggerFactory.getLogger(TokenVerifier.class);
  private static final int LONGEST_TOKEN = 64 << 10;
  private static final int LONGEST_DOCUMENT = 1 << 20;
  private static final int FETCH_MILLIS = 5000;

  /**
   * Whom a good token speaks for.
   *
   * @param objectId Entra's {@code oid}, and otherwise {@code sub}
   */
  record Bearer(String objectId, @Nullable String name, List<String> groups, Instant expires) {}

  private final TokenIssuer issuer;
  private final ResourceRetriever web =
      new DefaultResourceRetriever(FETCH_MILLIS, FETCH_MILLIS, LONGEST_DOCUMENT);
  private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();

  TokenVerifier(TokenIssuer issuer) {
    this.issuer = issuer;
    // Refreshing ahead would start a thread, which nothing here would stop.
    JWKSource<SecurityContext> keys =
        JWKSourceBuilder.create(discoveryUrl(issuer), this::discoverKeys)
            .refreshAheadCache(false)
            .build();
    // No HMAC, whose secret a forger would take to be the public key.
    processor.setJWSKeySelector(
        new JWSVerificationKeySelector<>(
            Sets.union(JWSAlgorithm.Family.RSA, JWSAlgorithm.Family.EC), keys));
    processor.setJWSTypeVerifier(
        new DefaultJOSEObjectTypeVerifier<>(
            JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
    processor.setJWTClaimsSetVerifier(
        new DefaultJWTClaimsVerifier<>(
            issuer.audience(),
            new JWTClaimsSet.Builder().issuer(issuer.url().toString()).build(),
            Set.of("exp", "sub")));
  }

  Bearer verify(String token) {
    if (token.length() > LONGEST_TOKEN) {
      throw refusal("it is longer than %s characters".formatted(LONGEST_TOKEN));
    }
    try {
      return bearer(processor.process(SignedJWT.parse(token.strip()), null));
    } catch (ParseException e) {
      throw refusal("it is not a signed JWT with well-formed claims");
    } catch (BadJWTException e) {
      // The signature was good, so this quotes only what the issuer wrote.
      throw refusal(String.valueOf(e.getMessage()));
    } catch (KeySourceException e) {
      throw refusal("its key could not be fetched from the issuer. Try again in 30 seconds");
    } catch (BadJOSEException | JOSEException e) {
      throw refusal("it is not an access token signed with one of the issuer's keys");
    }
  }

  private Bearer bearer(JWTClaimsSet claims) throws ParseException {
    if (claims.getExpirationTime() == null || claims.getSubject() == null) {
      throw refusal("its exp or sub is null");
    }
    // Many issuers let people type in any address.
    boolean unverified =
        issuer.nameClaim().equals("email")
            && !Objects.equals(claims.getClaim("email_verified"), true);
    return new Bearer(
        Objects.requireNonNullElse(claims.getStringClaim("oid"), claims.getSubject()),
        unverified ? null : claims.getStringClaim(issuer.nameClaim()),
        Objects.requireNonNullElse(claims.getStringListClaim("groups"), List.of()),
        claims.getExpirationTime().toInstant());
  }

  private Resource discoverKeys(URL discovery) throws IOException {
    try {
      Map<String, Object> document =
          JSONObjectUtils.parse(web.retrieveResource(discovery).getContent());
      if (!issuer.url().toString().equals(document.get("issuer"))) {
        throw new IOException("it names another issuer, " + document.get("issuer"));
      }
      URI keys = JSONObjectUtils.getURI(document, "jwks_uri");
      if (keys == null || !TokenIssuer.isTrustworthy(keys)) {
        throw new IOException("its jwks_uri is not an https:// address");
      }
      return web.retrieveResource(keys.toURL());
    } catch (IOException | ParseException e) {
      LOG.warn("No signing keys could be had through {}: {}", discovery, e.toString());
      throw new IOException(e);
    }
  }

  private static URL discoveryUrl(TokenIssuer issuer) {
    String base = issuer.url().toString().replaceFirst("/$", "");
    try {
      return URI.create(base + "/.well-known/openid-configuration").toURL();
    } catch (MalformedURLException e) {
      throw new IllegalArgumentException(e);
    }
  }

  static SluiceException refusal(String reason) {
    return new SluiceException(
        ErrorCode.LOGIN_FAILED, "The access token was refused: " + reason + ".");
  }
}
