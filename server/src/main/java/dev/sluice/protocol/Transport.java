package dev.sluice.protocol;

import com.google.common.net.InetAddresses;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;

/**
 * How what crosses the port is protected.
 *
 * @param tls from {@link ServerCertificates}; null for plain HTTP
 * @param behindProxy whether the operator says that clients come only through a proxy that ends TLS
 */
public record Transport(@Nullable SSLContext tls, boolean behindProxy) {
  public static final Transport PLAIN = new Transport(null, false);

  private static final int NETWORK_BYTES = 8;

  /** Refuses an address on which passwords would cross a network in clear. */
  public void requireFitFor(String host) {
    InetAddress address;
    try {
      address = InetAddress.getByName(host);
    } catch (UnknownHostException e) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION, "--host " + host + " is not a known address.", e);
    }
    if (tls == null && !behindProxy && !address.isLoopbackAddress()) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          ("--host %s is not a loopback address, so it needs TLS. Give --tls-certificate and --tls-key, or --tls-keystore."
                  + " If clients come only through a proxy that ends TLS, give --behind-tls-proxy.")
              .formatted(host));
    }
  }

  ServerConnector connector(Server server, HttpConfiguration http) {
    if (tls == null) {
      return new ServerConnector(server, new HttpConnectionFactory(http));
    }
    SslContextFactory.Server factory = new SslContextFactory.Server();
    factory.setSslContext(tls);
    factory.setRenegotiationAllowed(false);
    // Clients check the name. A health probe that asks by address must not be turned away.
    http.addCustomizer(new SecureRequestCustomizer(false));
    return new ServerConnector(server, factory, new HttpConnectionFactory(http));
  }

  /**
   * Whom failed logins count against. Of X-Forwarded-For, only the last entry is the proxy's own.
   */
  String clientOf(Request request) {
    List<String> forwarded =
        behindProxy ? request.getHeaders().getCSV(HttpHeader.X_FORWARDED_FOR, false) : List.of();
    InetAddress peer =
        ((InetSocketAddress) request.getConnectionMetaData().getRemoteSocketAddress()).getAddress();
    if (forwarded.isEmpty()) {
      return network(peer);
    }
    // Some proxies add the client's port, which changes with each connection.
    String last =
        forwarded.get(forwarded.size() - 1).replaceFirst("^\\[(.*)].*$|^([^:]*):\\d+$", "$1$2");
    return network(InetAddresses.isInetAddress(last) ? InetAddresses.forString(last) : peer);
  }

  /** One machine has a whole /64 of IPv6 addresses. */
  private static String network(InetAddress address) {
    byte[] bytes = address.getAddress();
    if (bytes.length <= NETWORK_BYTES) {
      return address.getHostAddress();
    }
    Arrays.fill(bytes, NETWORK_BYTES, bytes.length, (byte) 0);
    return InetAddresses.toAddrString(InetAddresses.fromIPv6BigInteger(new BigInteger(1, bytes)))
        + "/64";
  }
}
