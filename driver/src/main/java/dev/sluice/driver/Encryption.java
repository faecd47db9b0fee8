package dev.sluice.driver;

import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.sql.SQLException;
import java.util.regex.Pattern;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whether a connection uses TLS, and whom it trusts. The chain and the name are always checked. */
final class Encryption {
  /** By spelling alone: what another name resolves to can change, or be forged. */
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)localhost|127(\\.(25[0-5]|2[0-4]\\d|1?\\d?\\d)){3}|\\[(::1|(0:){7}1)]");

  private final @Nullable SSLSocketFactory tls;

  private Encryption(@Nullable SSLSocketFactory tls) {
    this.tls = tls;
  }

  /**
   * Reads the connection's properties.
   *
   * @param encrypt null for TLS everywhere but on loopback
   * @param trusted a file of certificates to trust in place of the JVM's, which implies TLS
   */
  static Encryption of(String host, @Nullable String encrypt, @Nullable String trusted)
      throws SQLException {
    if (encrypt != null && !encrypt.matches("(?i)true|false")) {
      throw Errors.of("The property encrypt must be true or false.", "08001");
    }
    boolean on =
        encrypt == null
            ? trusted != null || !LOOPBACK.matcher(host).matches()
            : Boolean.parseBoolean(encrypt);
    if (trusted == null) {
      return new Encryption(on ? (SSLSocketFactory) SSLSocketFactory.getDefault() : null);
    }
    if (!on) {
      throw Errors.of("trustedCertificates cannot go with encrypt=false. Leave one out.", "08001");
    }
    return new Encryption(trusting(trusted));
  }

  boolean isOn() {
    return tls != null;
  }

  /** The socket to talk through. Nothing has been sent on it but the handshake. */
  Socket over(Socket connected, String host) throws IOException {
    if (tls == null) {
      return connected;
    }
    SSLSocket secured =
        (SSLSocket)
            tls.createSocket(connected, host.replaceAll("[\\[\\]]", ""), connected.getPort(), true);
    SSLParameters parameters = secured.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secured.setSSLParameters(parameters);
    secured.startHandshake();
    return secured;
  }

  private static SSLSocketFactory trusting(String file) throws SQLException {
    try (InputStream in = Files.newInputStream(Path.of(file))) {
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      for (Certificate certificate :
          CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        store.setCertificateEntry("trusted-" + store.size(), certificate);
      }
      if (store.size() == 0) {
        throw new CertificateException("the file is empty");
      }
      TrustManagerFactory trust =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      trust.init(store);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(null, trust.getTrustManagers(), null);
      return context.getSocketFactory();
    } catch (IOException | GeneralSecurityException | InvalidPathException e) {
      throw Errors.of(
          "trustedCertificates must name a readable file of PEM certificates: " + e, "08001", e);
    }
  }
}
