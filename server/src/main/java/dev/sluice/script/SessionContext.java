package dev.sluice.script;

import com.google.common.collect.Maps;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.expr.Literals;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.rex.RexNode;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** What sp_set_session_context has stored. Keys ignore case. Thread-safe. */
final class SessionContext {
  private static final int LONGEST_KEY = 128;
  private static final int LARGEST_VALUE = 8000;
  private static final int LARGEST_TOTAL = 1 << 20;

  /** What an entry is charged beside its text. */
  private static final int OVERHEAD = 64;

  private record Entry(RexNode value, boolean readOnly, int bytes) {}

  /** Replaced on each change, so that a statement's view of it stays as it was. */
  private PMap<String, Entry> entries = HashTreePMap.empty();

  private int totalBytes;

  synchronized Map<String, RexNode> values() {
    return Maps.transformValues(entries, Entry::value);
  }

  synchronized void set(String key, Value value, boolean readOnly) {
    if (key.isEmpty() || key.length() > LONGEST_KEY) {
      throw new SluiceException(
          ErrorCode.INVALID_ARGUMENT,
          "A key of the session context must have 1 to %s characters.".formatted(LONGEST_KEY));
    }
    String folded = key.toLowerCase(Locale.ROOT);
    Entry old = entries.get(folded);
    if (old != null && old.readOnly()) {
      throw new SluiceException(
          ErrorCode.PERMISSION_DENIED,
          "The key '%s' was set with @read_only, and stays as it is until the connection closes."
              .formatted(key));
    }
    Object content = value.content();
    boolean stays = content != null || readOnly;
    int bytes = stays ? OVERHEAD + 2 * key.length() + size(value) : 0;
    int total = totalBytes + bytes - (old == null ? 0 : old.bytes());
    if (size(value) > LARGEST_VALUE || total > LARGEST_TOTAL) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "The session context holds 8,000 bytes for a value and 1 MB in all. Set a key to NULL to free it.");
    }
    RexNode constant =
        content == null
            ? Literals.untypedNull()
            : Literals.of(content, value.type().withCollation(null));
    entries =
        stays ? entries.plus(folded, new Entry(constant, readOnly, bytes)) : entries.minus(folded);
    totalBytes = total;
  }

  private static int size(Value value) {
    if (value.content() instanceof String text) {
      return text.length() * (value.type().kind().isNational() ? 2 : 1);
    }
    return value.content() instanceof byte[] bytes ? bytes.length : 0;
  }
}
