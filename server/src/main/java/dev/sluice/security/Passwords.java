package dev.sluice.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.sluice.catalog.Login.PasswordHash;
import java.security.MessageDigest;
import java.time.InstantSource;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Hashes passwords and checks them, at a limited rate. Thread-safe. */
public final class Passwords {
  /** The client that statements count as, which no address can be taken for. */
  private static final String STATEMENTS = "SQL statements";

  private final int iterations;
  private final LoginThrottle throttle;
  private final HashQueue queue =
      new HashQueue(Math.max(1, Runtime.getRuntime().availableProcessors() / 4));

  /** Stands in for a login that cannot be used, so that the time taken does not tell. */
  private final PasswordHash decoy;

  // A password that has passed the slow hash is remembered by a quick one, whose key is never
  // stored.
  private final HashFunction quickHash = Hashing.hmacSha256(Crypto.randomBytes(Crypto.KEY_BYTES));
  private final Cache<PasswordHash, HashCode> verified =
      CacheBuilder.newBuilder().maximumSize(100_000).build();

  public Passwords(int iterations, InstantSource clock) {
    this.iterations = iterations;
    throttle = new LoginThrottle(clock);
    decoy = new PasswordHash(Crypto.newSalt(), iterations, "");
  }

  public PasswordHash hash(String password) {
    String salt = Crypto.newSalt();
    PasswordHash hash =
        new PasswordHash(salt, iterations, derive(STATEMENTS, password, salt, iterations));
    verified.put(hash, fingerprint(password, hash));
    return hash;
  }

  /** Checks a password that a statement gives. */
  public boolean confirms(String name, String password, PasswordHash stored) {
    return accepts(STATEMENTS, name, password, stored);
  }

  /** Checks a client's password against a login's hash, or against null if there is none to use. */
  boolean accepts(String client, String name, String password, @Nullable PasswordHash stored) {
    PasswordHash hash = stored == null ? decoy : stored;
    HashCode guess = fingerprint(password, hash);
    return throttle.attempt(
        client,
        name,
        guess,
        () -> {
          if (guess.equals(verified.getIfPresent(hash))) {
            return true;
          }
          String derived = derive(client, password, hash.salt(), hash.iterations());
          boolean right =
              MessageDigest.isEqual(derived.getBytes(UTF_8), hash.hash().getBytes(UTF_8));
          if (right) {
            verified.put(hash, guess);
          }
          return right;
        });
  }

  private String derive(String client, String password, String salt, int rounds) {
    return Base64.getEncoder()
        .encodeToString(queue.run(client, () -> Crypto.derive(password, salt, rounds)));
  }

  private HashCode fingerprint(String password, PasswordHash hash) {
    return quickHash.hashUnencodedChars(hash.salt() + password);
  }
}
