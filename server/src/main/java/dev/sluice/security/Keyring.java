package dev.sluice.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sluice.catalog.Ciphertext;
import dev.sluice.catalog.Header;
import dev.sluice.catalog.MasterKey;
import dev.sluice.catalog.MasterKey.PasswordCopy;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * Holds the service key, and with it makes and opens master keys and the secrets under them. It
 * returns new catalog objects and stores none. Thread-safe.
 */
public final class Keyring {
  /** Opening a key may try each of its passwords, and every try is slow by design. */
  private static final int MAX_PASSWORDS = 8;

  private final ServiceKeys serviceKeys;
  private final int iterations;

  private Keyring(ServiceKeys serviceKeys, int iterations) {
    this.serviceKeys = serviceKeys;
    this.iterations = iterations;
  }

  /** Reads the service key, creating it if there is none. */
  public static Keyring open(Path dataFolder, int iterations) {
    return new Keyring(ServiceKeys.open(dataFolder), iterations);
  }

  public ServiceKeys serviceKeys() {
    return serviceKeys;
  }

  public String exportServiceKeys(String password) {
    return serviceKeys.export(password, iterations);
  }

  /** A new master key, under the service key and, if one is given, a password. */
  public MasterKey create(Header header, @Nullable String password) {
    SecretKey key = Crypto.key(Crypto.randomBytes(Crypto.KEY_BYTES));
    return new MasterKey(
        header,
        UUID.randomUUID(),
        serviceCopy(header, key),
        password == null ? List.of() : List.of(passwordCopy(header, key, password)));
  }

  /**
   * A new key to replace {@code old}, under this password alone, and under the service key if the
   * old one was. Otherwise it is left open in the session, so that secrets can be moved to it.
   */
  public MasterKey regenerate(MasterKey old, Header header, String password, OpenKeys session) {
    SecretKey key = Crypto.key(Crypto.randomBytes(Crypto.KEY_BYTES));
    MasterKey next =
        new MasterKey(
            header,
            UUID.randomUUID(),
            old.serviceCopy() == null ? null : serviceCopy(header, key),
            List.of(passwordCopy(header, key, password)));
    if (next.serviceCopy() == null) {
      session.add(next, key);
    }
    return next;
  }

  /** OPEN MASTER KEY. */
  public void openWithPassword(MasterKey masterKey, String password, OpenKeys session) {
    SecretKey key =
        masterKey.passwordCopies().stream()
            .map(copy -> unwrap(masterKey, copy, password))
            .filter(Optional::isPresent)
            .findFirst()
            .flatMap(found -> found)
            .orElseThrow(Keyring::wrongPassword);
    session.add(masterKey, key);
  }

  public MasterKey addPassword(MasterKey old, Header header, String password, OpenKeys session) {
    SecretKey key = key(old, session);
    if (old.passwordCopies().size() >= MAX_PASSWORDS) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "A master key has at most %s passwords. Drop one first.".formatted(MAX_PASSWORDS));
    }
    if (copyFor(old, password).isPresent()) {
      throw refusal("The master key is already encrypted by this password.");
    }
    List<PasswordCopy> copies = new ArrayList<>(old.passwordCopies());
    copies.add(passwordCopy(header, key, password));
    return new MasterKey(header, old.guid(), old.serviceCopy(), copies);
  }

  public MasterKey dropPassword(MasterKey old, Header header, String password) {
    List<PasswordCopy> copies = new ArrayList<>(old.passwordCopies());
    copies.remove(copyFor(old, password).orElseThrow(Keyring::wrongPassword));
    if (copies.isEmpty() && byServiceKey(old).isEmpty()) {
      throw refusal(
          "Nothing else opens the master key. Add another password or the service key first.");
    }
    return new MasterKey(header, old.guid(), old.serviceCopy(), copies);
  }

  /** Also replaces a copy that was made under another data folder's service key. */
  public MasterKey addServiceKey(MasterKey old, Header header, OpenKeys session) {
    return new MasterKey(
        header, old.guid(), serviceCopy(header, key(old, session)), old.passwordCopies());
  }

  public MasterKey dropServiceKey(MasterKey old, Header header) {
    if (old.serviceCopy() == null) {
      throw refusal("The master key is not encrypted by the service key.");
    }
    if (old.passwordCopies().isEmpty()) {
      throw refusal(
          "Nothing else opens the master key."
              + " First run ALTER MASTER KEY ADD ENCRYPTION BY PASSWORD = '...'.");
    }
    return new MasterKey(header, old.guid(), null, old.passwordCopies());
  }

  /** Fails unless the session can use the key. */
  public void requireOpen(MasterKey masterKey, OpenKeys session) {
    if (find(masterKey, session).isEmpty()) {
      throw closed(masterKey);
    }
  }

  /** Encrypts a secret of the object with this header. */
  public Ciphertext encrypt(MasterKey masterKey, OpenKeys session, Header owner, String secret) {
    return Crypto.encrypt(key(masterKey, session), owner.id(), secret.getBytes(UTF_8));
  }

  public String decrypt(MasterKey masterKey, OpenKeys session, Header owner, Ciphertext secret) {
    requireOpen(masterKey, session);
    return tryDecrypt(masterKey, session, owner, secret)
        .orElseThrow(
            () ->
                refusal(
                    "The secret of %s is damaged. Set it again with ALTER."
                        .formatted(owner.name())));
  }

  /** Encrypts a secret that belongs to no database, under the service key. */
  public Ciphertext encryptForServer(Header owner, String secret) {
    return serviceKeys.encrypt(owner.id(), secret.getBytes(UTF_8));
  }

  public String decryptForServer(Header owner, Ciphertext secret) {
    return serviceKeys
        .decrypt(owner.id(), secret)
        .map(bytes -> new String(bytes, UTF_8))
        .orElseThrow(
            () ->
                refusal(
                    "The secret of [%s] was encrypted by another service key. Restore the file %s, or set it again with ALTER."
                        .formatted(owner.name(), ServiceKeys.FILE)));
  }

  /** Empty if the key is closed or the secret damaged. */
  public Optional<String> tryDecrypt(
      MasterKey masterKey, OpenKeys session, Header owner, Ciphertext secret) {
    return find(masterKey, session)
        .flatMap(key -> Crypto.decrypt(key, owner.id(), secret))
        .map(bytes -> new String(bytes, UTF_8));
  }

  private SecretKey key(MasterKey masterKey, OpenKeys session) {
    return find(masterKey, session).orElseThrow(() -> closed(masterKey));
  }

  private Optional<SecretKey> find(MasterKey masterKey, OpenKeys session) {
    return session.find(masterKey).or(() -> byServiceKey(masterKey));
  }

  private Optional<SecretKey> byServiceKey(MasterKey masterKey) {
    return Optional.ofNullable(masterKey.serviceCopy())
        .flatMap(copy -> serviceKeys.decrypt(masterKey.id(), copy))
        .map(Crypto::key);
  }

  private Ciphertext serviceCopy(Header header, SecretKey key) {
    return serviceKeys.encrypt(header.id(), key.getEncoded());
  }

  private PasswordCopy passwordCopy(Header header, SecretKey key, String password) {
    if (password.isEmpty()) {
      throw refusal("The password of a master key cannot be empty.");
    }
    String salt = Crypto.newSalt();
    SecretKey wrapper = Crypto.key(Crypto.derive(password, salt, iterations));
    return new PasswordCopy(
        salt, iterations, Crypto.encrypt(wrapper, header.id(), key.getEncoded()));
  }

  private static Optional<PasswordCopy> copyFor(MasterKey masterKey, String password) {
    return masterKey.passwordCopies().stream()
        .filter(copy -> unwrap(masterKey, copy, password).isPresent())
        .findFirst();
  }

  private static Optional<SecretKey> unwrap(
      MasterKey masterKey, PasswordCopy copy, String password) {
    SecretKey wrapper = Crypto.key(Crypto.derive(password, copy.salt(), copy.iterations()));
    return Crypto.decrypt(wrapper, masterKey.id(), copy.key()).map(Crypto::key);
  }

  private static SluiceException closed(MasterKey masterKey) {
    String open = "OPEN MASTER KEY DECRYPTION BY PASSWORD = '...'";
    if (masterKey.serviceCopy() == null) {
      return refusal("The master key is closed. First run " + open + ".");
    }
    String otherwise =
        masterKey.passwordCopies().isEmpty()
            ? "give up its secrets with ALTER MASTER KEY FORCE REGENERATE"
            : "run " + open + " and ALTER MASTER KEY ADD ENCRYPTION BY SERVICE MASTER KEY";
    return refusal(
        "The master key was encrypted by another service key. Restore the file %s, or %s."
            .formatted(ServiceKeys.FILE, otherwise));
  }

  private static SluiceException wrongPassword() {
    return refusal("The master key is not encrypted by this password.");
  }

  private static SluiceException refusal(String problem) {
    return new SluiceException(ErrorCode.MASTER_KEY, problem);
  }
}
