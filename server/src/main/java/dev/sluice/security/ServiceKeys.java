package dev.sluice.security;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.primitives.Bytes;
import dev.sluice.catalog.Ciphertext;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javax.crypto.SecretKey;

/**
 * The file of service keys, one on each line. The first encrypts; the others are retired, and stay
 * until nothing can be under them any more. Thread-safe.
 */
public final class ServiceKeys {
  public static final String FILE = "service-key";

  private final Path file;
  private volatile List<SecretKey> keys;

  private ServiceKeys(Path file, List<SecretKey> keys) {
    this.file = file;
    this.keys = keys;
  }

  /** Creates a key if there is none. */
  static ServiceKeys open(Path dataFolder) {
    ServiceKeys opened = new ServiceKeys(dataFolder.resolve(FILE), List.of());
    if (Files.notExists(opened.file)) {
      opened.addNew();
      return opened;
    }
    try {
      String text = Files.readString(opened.file, ISO_8859_1).strip();
      if (!text.matches("(\\p{XDigit}{%s}\\s*+)++".formatted(2 * Crypto.KEY_BYTES))) {
        throw new SluiceException(
            ErrorCode.DATA_FOLDER,
            "The service key in %s is damaged. Restore the file from a backup."
                .formatted(opened.file));
      }
      opened.keys = split(HexFormat.of().parseHex(text.replaceAll("\\s", "")));
      return opened;
    } catch (IOException e) {
      throw opened.failure(e);
    }
  }

  /** Writes the keys that {@link #export} gave into a data folder. */
  public static void restore(String exported, String password, Path dataFolder) {
    List<String> parts = Splitter.on(':').splitToList(exported);
    SecretKey wrapper =
        Crypto.key(Crypto.derive(password, parts.get(1), Integer.parseInt(parts.get(0))));
    byte[] all =
        Crypto.decrypt(wrapper, 0, new Ciphertext(parts.get(2)))
            .orElseThrow(
                () ->
                    new SluiceException(
                        ErrorCode.MASTER_KEY, "The backup was made with another password."));
    new ServiceKeys(dataFolder.resolve(FILE), List.of()).store(split(all));
  }

  /** All the keys, encrypted under a password. */
  public String export(String password, int iterations) {
    String salt = Crypto.newSalt();
    byte[] all = Bytes.concat(keys.stream().map(SecretKey::getEncoded).toArray(byte[][]::new));
    SecretKey wrapper = Crypto.key(Crypto.derive(password, salt, iterations));
    return iterations + ":" + salt + ":" + Crypto.encrypt(wrapper, 0, all).base64();
  }

  /** Retires the current key. The new one is on disk before anything is encrypted with it. */
  public synchronized void addNew() {
    SecretKey key = Crypto.key(Crypto.randomBytes(Crypto.KEY_BYTES));
    store(Stream.concat(Stream.of(key), keys.stream()).toList());
  }

  public boolean hasRetired() {
    return keys.size() > 1;
  }

  /** Only once all that was under them is committed anew, and no transaction is open. */
  public synchronized void forgetRetired() {
    if (hasRetired()) {
      store(List.of(keys.get(0)));
    }
  }

  /** The same secret under the current key. One that no key opens stays as it is. */
  public Ciphertext renew(int ownerId, Ciphertext secret) {
    return decrypt(ownerId, secret).map(clear -> encrypt(ownerId, clear)).orElse(secret);
  }

  Ciphertext encrypt(int ownerId, byte[] clear) {
    return Crypto.encrypt(keys.get(0), ownerId, clear);
  }

  Optional<byte[]> decrypt(int ownerId, Ciphertext secret) {
    return keys.stream().flatMap(key -> Crypto.decrypt(key, ownerId, secret).stream()).findFirst();
  }

  private void store(List<SecretKey> next) {
    try {
      OwnerOnlyFile.write(
          file,
          next.stream()
              .map(key -> HexFormat.of().formatHex(key.getEncoded()) + "\n")
              .collect(joining()));
    } catch (IOException e) {
      throw failure(e);
    }
    keys = next;
  }

  private static List<SecretKey> split(byte[] all) {
    return Lists.partition(Bytes.asList(all), Crypto.KEY_BYTES).stream()
        .map(key -> Crypto.key(Bytes.toArray(key)))
        .toList();
  }

  private SluiceException failure(IOException cause) {
    return new SluiceException(
        ErrorCode.DATA_FOLDER,
        "The service key in %s could not be opened. Check its disk and permissions."
            .formatted(file),
        cause);
  }
}
