package dev.sluice.catalog;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An identity and its secret, which is encrypted under the database's master key. */
public record Credential(
    Header header, int masterKeyId, String identity, @Nullable Ciphertext secret)
    implements CatalogObject {
  @Override
  public Set<Integer> references() {
    return Set.of(masterKeyId);
  }

  public Credential withSecret(@Nullable Ciphertext newSecret) {
    return new Credential(header, masterKeyId, identity, newSecret);
  }
}
