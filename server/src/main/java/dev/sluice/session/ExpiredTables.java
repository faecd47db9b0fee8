package dev.sluice.session;

import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.LocalTable;
import dev.sluice.transaction.Transaction;
import dev.sluice.transaction.Transactions;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The #tables whose procedure or dynamic SQL has ended. They are dropped before the session's next
 * statement, since a result may still be reading one, or the transaction may be unable to write.
 */
final class ExpiredTables {
  private final Set<Integer> ids = new HashSet<>();

  synchronized void addAll(Collection<Integer> tableIds) {
    ids.addAll(tableIds);
  }

  /** What is dropped in a transaction is remembered, because a rollback would bring it back. */
  synchronized void drop(Optional<Transaction> open, Transactions transactions) {
    if (ids.isEmpty()) {
      return;
    }
    if (open.isPresent()) {
      open.filter(transaction -> !transaction.isDoomed()).ifPresent(this::dropIn);
      ids.removeIf(id -> transactions.catalog().find(LocalTable.class, id).isEmpty());
      return;
    }
    Transaction own = transactions.begin();
    try {
      dropIn(own);
      own.commit();
      ids.clear();
    } finally {
      own.rollback();
    }
  }

  private void dropIn(Transaction transaction) {
    for (int id : ids) {
      transaction
          .catalog()
          .find(LocalTable.class, id)
          .ifPresent(table -> transaction.define(edit -> remove(table, edit)));
    }
  }

  private static CatalogEdit remove(LocalTable table, CatalogEdit edit) {
    edit.removeWithContents(table);
    return edit;
  }
}
