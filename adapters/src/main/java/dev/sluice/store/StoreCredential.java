package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a store is shown to get in. No credential means anonymous access. */
public sealed interface StoreCredential {
  /**
   * The meaning of an IDENTITY and a SECRET to a store, or an error that says why they have none.
   */
  static StoreCredential of(String identity, @Nullable String secret) {
    String kind = identity.strip().toUpperCase(Locale.ROOT);
    String text = secret == null ? "" : secret.strip();
    if (kind.equals("USER IDENTITY")) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "IDENTITY = 'User Identity' is not supported, since logins here are not Entra identities."
              + " Use a SHARED ACCESS SIGNATURE, an account key, a service principal or Managed Identity.");
    }
    if (isManaged(identity)) {
      require(text.isEmpty(), "A managed identity takes no SECRET. Leave it out.");
      return new ManagedIdentity();
    }
    require(!text.isEmpty(), "The credential has no SECRET. Give it the key or the SAS token.");
    if (kind.contains("@HTTP")) {
      return ServicePrincipal.of(identity.strip(), text);
    }
    return switch (kind) {
      case "SHARED ACCESS SIGNATURE" -> new Signature(CharMatcher.is('?').trimLeadingFrom(text));
      case "S3 ACCESS KEY" -> S3Key.of(text);
      default -> new AccountKey(text);
    };
  }

  /** Whether the IDENTITY means the machine's own. */
  static boolean isManaged(String identity) {
    return List.of("MANAGED IDENTITY", "MANAGED SERVICE IDENTITY")
        .contains(identity.strip().toUpperCase(Locale.ROOT));
  }

  private static void require(boolean valid, String problem) {
    if (!valid) {
      throw new SluiceException(ErrorCode.INVALID_OPTION, problem);
    }
  }

  /** Everything that decides this credential's rights, secrets included. */
  List<String> parts();

  /** Differs between credentials, and gives no secret away. */
  default String fingerprint() {
    return Hashing.sha256().hashString(String.join("\0", parts()), UTF_8).toString();
  }

  /** Fails unless this kind of credential is for that kind of store. */
  default void requireFits(StoreLocation location) {
    boolean s3 = location instanceof StoreLocation.S3;
    require(
        s3 == this instanceof S3Key,
        s3
            ? "S3 needs IDENTITY = 'S3 Access Key' and SECRET = '<key id>:<secret key>'."
            : "IDENTITY = 'S3 Access Key' is only for s3:// locations.");
  }

  /** A storage account's key, in Base64. */
  record AccountKey(String key) implements StoreCredential {
    @Override
    public List<String> parts() {
      return List.of(key);
    }

    @Override
    public String toString() {
      return "account key";
    }
  }

  /** A SAS token, without a leading question mark. */
  record Signature(String token) implements StoreCredential {
    @Override
    public List<String> parts() {
      return List.of(token);
    }

    @Override
    public String toString() {
      return "shared access signature";
    }
  }

  /** An application in Entra ID. */
  record ServicePrincipal(String clientId, URI tokenEndpoint, String secret)
      implements StoreCredential {
    /** Only Entra's own hosts, so that a credential cannot aim the server at any other. */
    private static final Pattern IDENTITY =
        Pattern.compile(
            "(?i)([\\w.-]+)@https://(login\\.(?:microsoftonline\\.(?:com|us)|windows\\.net"
                + "|chinacloudapi\\.cn|partner\\.microsoftonline\\.cn))"
                + "/(\\w[\\w.-]*/oauth2/(?:v2\\.0/)?token)/?");

    private static ServicePrincipal of(String identity, String secret) {
      Matcher parts = IDENTITY.matcher(identity);
      require(
          parts.matches(),
          "A service principal's IDENTITY must look like"
              + " '<client id>@https://login.microsoftonline.com/<tenant>/oauth2/v2.0/token'.");
      String url = "https://" + parts.group(2) + "/" + parts.group(3);
      return new ServicePrincipal(parts.group(1), URI.create(url.toLowerCase(Locale.ROOT)), secret);
    }

    @Override
    public List<String> parts() {
      return List.of(clientId, tokenEndpoint.toString(), secret);
    }

    @Override
    public String toString() {
      return "service principal";
    }
  }

  /** The Azure identity of the server's machine. */
  record ManagedIdentity() implements StoreCredential {
    @Override
    public List<String> parts() {
      return List.of("", "managed");
    }

    @Override
    public String toString() {
      return "managed identity";
    }
  }

  /** A key pair for S3. */
  record S3Key(String id, String secret) implements StoreCredential {
    private static final Pattern PAIR = Pattern.compile("([\\p{Graph}&&[^:]]+):(.+)");

    private static S3Key of(String secret) {
      Matcher pair = PAIR.matcher(secret);
      require(pair.matches(), "The SECRET of an S3 Access Key must be '<key id>:<secret key>'.");
      return new S3Key(pair.group(1), pair.group(2));
    }

    @Override
    public List<String> parts() {
      return List.of(id, secret);
    }

    @Override
    public String toString() {
      return "S3 access key";
    }
  }
}
