package dev.sluice.store;

import com.google.common.base.CharMatcher;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a store is shown to get in. No credential means anonymous access. */
public sealed interface StoreCredential {
  /**
   * The meaning of a database scoped credential to a store, or an error that says why it has none.
   */
  static StoreCredential of(String identity, @Nullable String secret) {
    String kind = identity.strip().toUpperCase(Locale.ROOT);
    boolean servicePrincipal = kind.contains("@HTTP");
    if (servicePrincipal
        || Set.of("MANAGED IDENTITY", "MANAGED SERVICE IDENTITY", "USER IDENTITY", "S3 ACCESS KEY")
            .contains(kind)) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "%s is not supported. Use an account key or a SHARED ACCESS SIGNATURE."
              .formatted(
                  servicePrincipal ? "A service principal" : "IDENTITY = '" + identity + "'"));
    }
    if (secret == null || secret.isBlank()) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "The credential has no SECRET. Give it the account key or the SAS token.");
    }
    return kind.equals("SHARED ACCESS SIGNATURE")
        ? new Signature(CharMatcher.is('?').trimLeadingFrom(secret.strip()))
        : new AccountKey(secret.strip());
  }

  /** A storage account's key, in Base64. */
  record AccountKey(String key) implements StoreCredential {
    @Override
    public String toString() {
      return "account key";
    }
  }

  /** A SAS token, without a leading question mark. */
  record Signature(String token) implements StoreCredential {
    @Override
    public String toString() {
      return "shared access signature";
    }
  }
}
