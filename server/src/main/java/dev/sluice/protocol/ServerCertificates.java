package dev.sluice.protocol;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Reads the certificate and key that the server shows its clients. */
public final class ServerCertificates {
  private ServerCertificates() {}

  /**
   * Reads PEM files, which may be the same one.
   *
   * @param certificates the server's first, then those that lead to the authority
   */
  public static SSLContext fromPem(Path certificates, Path key) {
    try {
      List<Certificate> chain = new ArrayList<>();
      for (byte[] block : blocks(certificates, "CERTIFICATE")) {
        chain.add(
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(block)));
      }
      if (chain.isEmpty()) {
        throw unusable(certificates + " holds no PEM certificate.");
      }
      List<byte[]> keys = blocks(key, "PRIVATE KEY");
      if (keys.isEmpty()) {
        throw unusable(
            "%s holds no unencrypted PKCS #8 key. Make one with: openssl pkey -in %s -out NEW"
                .formatted(key, key));
      }
      PublicKey certified = chain.get(0).getPublicKey();
      PrivateKey privateKey =
          KeyFactory.getInstance(certified.getAlgorithm())
              .generatePrivate(new PKCS8EncodedKeySpec(keys.get(0)));
      if (!belongTogether(certified, privateKey)) {
        throw unusable(
            "%s is not the key of the first certificate in %s.".formatted(key, certificates));
      }
      // The store never leaves memory, and so needs no password.
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setKeyEntry("server", privateKey, new char[0], chain.toArray(Certificate[]::new));
      return context(store, new char[0]);
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw unusable(
          "%s and %s could not be read as a certificate and its key (%s)."
              .formatted(certificates, key, e));
    }
  }

  public static SSLContext fromPkcs12(Path file, String password) {
    try {
      KeyStore store = KeyStore.getInstance(file.toFile(), password.toCharArray());
      for (String alias : Collections.list(store.aliases())) {
        if (store.isKeyEntry(alias)) {
          return context(store, password.toCharArray());
        }
      }
      throw unusable(file + " holds no private key.");
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw unusable(
          "%s could not be opened with the password in SLUICE_TLS_PASSWORD (%s)."
              .formatted(file, e));
    }
  }

  private static List<byte[]> blocks(Path file, String label) throws IOException {
    return Pattern.compile("-----BEGIN " + label + "-----([^-]*)-----END")
        .matcher(Files.readString(file, ISO_8859_1))
        .results()
        .map(block -> Base64.getMimeDecoder().decode(block.group(1)))
        .toList();
  }

  /** Otherwise the server would start, and fail every handshake. */
  private static boolean belongTogether(PublicKey certified, PrivateKey key)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(
            switch (key.getAlgorithm()) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> key.getAlgorithm();
            });
    signature.initSign(key);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    return signature.verify(signed);
  }

  private static SSLContext context(KeyStore store, char[] password)
      throws GeneralSecurityException {
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(store, password);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
    return context;
  }

  private static SluiceException unusable(String problem) {
    return new SluiceException(ErrorCode.INVALID_OPTION, "TLS cannot be set up: " + problem);
  }
}
