package dev.sluice.session;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.LocalTable;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.math.BigInteger;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a session knows of IDENTITY columns. */
final class SessionIdentities {
  /** The id of the one table for which IDENTITY_INSERT is on. */
  private @Nullable Integer explicitTable;

  private @Nullable BigInteger last;

  synchronized boolean isExplicit(LocalTable table) {
    return Objects.equals(explicitTable, table.id());
  }

  synchronized void setExplicit(LocalTable table, boolean on, Catalog catalog) {
    if (table.rules().identity() == null) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY, "%s has no IDENTITY column.".formatted(table.name()));
    }
    Optional<LocalTable> other =
        Optional.ofNullable(explicitTable)
            .filter(id -> id != table.id())
            .flatMap(id -> catalog.find(LocalTable.class, id));
    if (other.isEmpty()) {
      explicitTable = on ? table.id() : null;
    } else if (on) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "IDENTITY_INSERT is already ON for %s. Set it OFF there first."
              .formatted(other.get().name()));
    }
  }

  synchronized void inserted(BigInteger value) {
    last = value;
  }

  synchronized @Nullable BigInteger last() {
    return last;
  }
}
