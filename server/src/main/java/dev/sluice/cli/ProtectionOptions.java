package dev.sluice.cli;

import dev.sluice.gateway.GatewaySettings;
import dev.sluice.protocol.ServerCertificates;
import dev.sluice.protocol.Transport;
import dev.sluice.security.TokenIssuer;
import java.net.URI;
import java.nio.file.Path;
import java.util.Objects;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options of {@code serve} about TLS and logins. */
final class ProtectionOptions {
  private static final String TLS_PASSWORD_VARIABLE = "SLUICE_TLS_PASSWORD";

  @Spec(Spec.Target.MIXEE)
  CommandSpec command = CommandSpec.create();

  @Option(
      names = "--tls-certificate",
      paramLabel = "FILE",
      description = "The server's certificate and its chain, in PEM.")
  @Nullable Path certificate;

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      description = "That certificate's private key, in PEM.")
  @Nullable Path key;

  @Option(
      names = "--tls-keystore",
      paramLabel = "FILE",
      description = "Both in a PKCS12 file, whose password is " + TLS_PASSWORD_VARIABLE + ".")
  @Nullable Path keystore;

  @Option(
      names = "--behind-tls-proxy",
      description = "Clients come only through a proxy that ends TLS and sets X-Forwarded-For.")
  boolean behindProxy;

  @Option(
      names = "--oidc-issuer",
      paramLabel = "URL",
      description = "Take bearer tokens from this OpenID Connect issuer.")
  @Nullable URI issuer;

  @Option(
      names = "--oidc-audience",
      paramLabel = "TEXT",
      description = "What those tokens must be meant for.")
  @Nullable String audience;

  @Option(
      names = "--oidc-name-claim",
      paramLabel = "CLAIM",
      description =
          "The claim that names a person. Default: " + TokenIssuer.DEFAULT_NAME_CLAIM + ".")
  @Nullable String nameClaim;

  @Option(
      names = "--reset-admin-password",
      description = "Give admin a new password, as at the first start.")
  boolean resetsAdmin;

  GatewaySettings.Protection protection(Surroundings surroundings) {
    return new GatewaySettings.Protection(
        new Transport(tls(surroundings), behindProxy), tokenIssuer(), resetsAdmin);
  }

  private @Nullable SSLContext tls(Surroundings surroundings) {
    if (certificate != null && key != null && keystore == null) {
      return ServerCertificates.fromPem(certificate, key);
    }
    if (certificate != null || key != null) {
      throw misuse("Give both --tls-certificate and --tls-key, or --tls-keystore alone.");
    }
    return keystore == null
        ? null
        : ServerCertificates.fromPkcs12(
            keystore, surroundings.variable(TLS_PASSWORD_VARIABLE).orElse(""));
  }

  private @Nullable TokenIssuer tokenIssuer() {
    if (issuer != null && audience != null) {
      return new TokenIssuer(
          issuer, audience, Objects.requireNonNullElse(nameClaim, TokenIssuer.DEFAULT_NAME_CLAIM));
    }
    if (issuer != null || audience != null || nameClaim != null) {
      throw misuse("Tokens need both --oidc-issuer and --oidc-audience.");
    }
    return null;
  }

  private ParameterException misuse(String message) {
    return new ParameterException(command.commandLine(), message);
  }
}
