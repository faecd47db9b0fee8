package dev.sluice.security;

import dev.sluice.catalog.MasterKey;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import javax.crypto.SecretKey;

/** The master keys that one session has opened with a password. Thread-safe. */
public final class OpenKeys {
  private record Opened(int masterKeyId, SecretKey key) {}

  /** By guid, so that a key which has since been regenerated is never used for its successor. */
  private final Map<UUID, Opened> keys = new ConcurrentHashMap<>();

  void add(MasterKey masterKey, SecretKey key) {
    keys.put(masterKey.guid(), new Opened(masterKey.id(), key));
  }

  Optional<SecretKey> find(MasterKey masterKey) {
    return Optional.ofNullable(keys.get(masterKey.guid())).map(Opened::key);
  }

  /** CLOSE MASTER KEY. */
  public void close(MasterKey masterKey) {
    keys.values().removeIf(opened -> opened.masterKeyId() == masterKey.id());
  }
}
