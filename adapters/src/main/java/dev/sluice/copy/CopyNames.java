package dev.sluice.copy;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sluice.format.text.TextFile;
import dev.sluice.format.text.TextTable;
import dev.sluice.store.ObjectStore;
import java.util.HexFormat;
import java.util.TreeMap;
import java.util.TreeSet;

/** Names a copy by all that decides its rows and its journal. The reject limit does not. */
public final class CopyNames {
  /** Raise it when a copy's layout changes, or what the readers make of any text. */
  private static final int REVISION = 1;

  private final String definition;

  public CopyNames(TextTable table, boolean json, ObjectStore store) {
    Hasher digest = Hashing.sha256().newHasher();
    add(digest, REVISION, store.scope(), json, table.strict());
    add(digest, table.format().syntax(), table.format().inferredColumns());
    new TreeMap<>(table.format().stated()).forEach((option, value) -> add(digest, option, value));
    add(digest, table.columns().toArray());
    add(digest, table.origins().toArray());
    definition = digest.hash().toString();
  }

  public String of(TextFile file, ObjectStore.Entry entry) {
    Hasher digest = Hashing.sha256().newHasher();
    add(digest, definition, file.name(), entry.key(), entry.version(), new TreeSet<>(file.given()));
    new TreeMap<>(file.fromPath())
        .forEach(
            (column, value) ->
                add(
                    digest,
                    column,
                    value.map(
                        v -> v instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : v)));
    return digest.hash().toString();
  }

  private static void add(Hasher digest, Object... parts) {
    for (Object part : parts) {
      String text = part.toString();
      digest.putInt(text.length()).putString(text, UTF_8);
    }
  }
}
