package dev.sluice.catalog;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The key that a database's secrets are encrypted under. Only encrypted copies of it are held.
 *
 * @param guid changes whenever the key is regenerated
 * @param serviceCopy under the service key, so that it opens without a password
 */
public record MasterKey(
    Header header, UUID guid, @Nullable Ciphertext serviceCopy, List<PasswordCopy> passwordCopies)
    implements CatalogObject {
  public static final String NAME = "##MS_DatabaseMasterKey##";

  /** The key, encrypted under one derived from a password. The salt is in Base64. */
  public record PasswordCopy(String salt, int iterations, Ciphertext key) {}

  public MasterKey {
    passwordCopies = List.copyOf(passwordCopies);
  }
}
