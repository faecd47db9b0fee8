package dev.sluice.security;

import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import dev.sluice.catalog.Ciphertext;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/** The JDK's AES-256-GCM and PBKDF2, with the parameters that stored data depends on. */
final class Crypto {
  static final int KEY_BYTES = 32;

  private static final int SALT_BYTES = 16;
  private static final int NONCE_BYTES = 12;
  private static final int TAG_BYTES = 16;
  private static final SecureRandom RANDOM = new SecureRandom();

  private Crypto() {}

  static byte[] randomBytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  static String newSalt() {
    return Base64.getEncoder().encodeToString(randomBytes(SALT_BYTES));
  }

  static SecretKey key(byte[] bytes) {
    return new SecretKeySpec(bytes, "AES");
  }

  static byte[] derive(String password, String salt, int iterations) {
    PBEKeySpec specification =
        new PBEKeySpec(
            password.toCharArray(), Base64.getDecoder().decode(salt), iterations, KEY_BYTES * 8);
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(specification)
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /**
   * Gives the nonce followed by the encrypted bytes and their tag.
   *
   * @param ownerId authenticated too, so that the result cannot be moved to another object
   */
  static Ciphertext encrypt(SecretKey key, int ownerId, byte[] clear) {
    byte[] nonce = randomBytes(NONCE_BYTES);
    try {
      byte[] encrypted = cipher(Cipher.ENCRYPT_MODE, key, ownerId, nonce).doFinal(clear);
      return new Ciphertext(Base64.getEncoder().encodeToString(Bytes.concat(nonce, encrypted)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Empty if the key or the owner is another, or the bytes were changed. */
  static Optional<byte[]> decrypt(SecretKey key, int ownerId, Ciphertext ciphertext) {
    byte[] bytes = Base64.getDecoder().decode(ciphertext.base64());
    if (bytes.length < NONCE_BYTES + TAG_BYTES) {
      return Optional.empty();
    }
    try {
      return Optional.of(
          cipher(Cipher.DECRYPT_MODE, key, ownerId, Arrays.copyOf(bytes, NONCE_BYTES))
              .doFinal(bytes, NONCE_BYTES, bytes.length - NONCE_BYTES));
    } catch (AEADBadTagException e) {
      return Optional.empty();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Cipher cipher(int mode, SecretKey key, int ownerId, byte[] nonce)
      throws GeneralSecurityException {
    Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
    cipher.init(mode, key, new GCMParameterSpec(TAG_BYTES * 8, nonce));
    cipher.updateAAD(Ints.toByteArray(ownerId));
    return cipher;
  }
}
