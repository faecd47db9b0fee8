package dev.sluice.security;

import com.google.common.net.InetAddresses;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.net.URI;

/**
 * The OpenID Connect provider whose tokens log clients in.
 *
 * @param url exactly as its tokens spell it in {@code iss}
 * @param audience what they must hold in {@code aud}
 * @param nameClaim the claim that names a person
 */
public record TokenIssuer(URI url, String audience, String nameClaim) {
  /** Entra's, which only a directory's administrators can change. */
  public static final String DEFAULT_NAME_CLAIM = "upn";

  public TokenIssuer {
    if (!isTrustworthy(url) || audience.isBlank()) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "--oidc-issuer must be an https:// address, and --oidc-audience must not be empty.");
    }
  }

  /** Whoever could change what is fetched from the address could log in as anyone. */
  static boolean isTrustworthy(URI address) {
    String host = address.getHost();
    if (host == null) {
      return false;
    }
    boolean loopback =
        host.equals("localhost")
            || (InetAddresses.isUriInetAddress(host)
                && InetAddresses.forUriString(host).isLoopbackAddress());
    return "https".equals(address.getScheme()) || (loopback && "http".equals(address.getScheme()));
  }
}
