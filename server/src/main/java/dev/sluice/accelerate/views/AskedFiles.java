package dev.sluice.accelerate.views;

import dev.sluice.access.Guard;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Scope;
import dev.sluice.sql.algebra.NamedTable;
import dev.sluice.sql.ast.OpenRowset;
import dev.sluice.sql.bind.FileSources;
import dev.sluice.type.Column;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Notes which files the binding of a query asks about. A view that must ask about files too is
 * bound only beside a query that asked about the same, so that no other query waits for its
 * listings.
 */
public final class AskedFiles implements FileSources {
  /** Ends the binding of a view that needs files which the query did not ask about. */
  static final class NotAsked extends RuntimeException {
    private final transient Object subject;

    private NotAsked(Object subject) {
      super(null, null, false, false);
      this.subject = subject;
    }

    Object subject() {
      return subject;
    }
  }

  private final FileSources files;
  private final Consumer<Object> onAsking;
  private final Set<Object> subjects;

  public AskedFiles(FileSources files) {
    this.files = files;
    this.subjects = new HashSet<>();
    this.onAsking = subjects::add;
  }

  private AskedFiles(FileSources files, Set<Object> allowed) {
    this.files = files;
    this.subjects = allowed;
    this.onAsking =
        subject -> {
          if (!allowed.contains(subject)) {
            throw new NotAsked(subject);
          }
        };
  }

  public boolean isEmpty() {
    return subjects.isEmpty();
  }

  @Override
  public NamedTable.Files open(OpenRowset rowset, Catalog catalog, Scope scope, Guard guard) {
    onAsking.accept(rowset.paths());
    return files.open(rowset, catalog, scope, guard);
  }

  @Override
  public List<Column> partitionKeys(NamedTable.Content leaf, Catalog catalog) {
    if (leaf instanceof NamedTable.Stored stored) {
      onAsking.accept(stored.relation().id());
    }
    return files.partitionKeys(leaf, catalog);
  }

  Set<Object> subjects() {
    return subjects;
  }

  /** Answers only about these subjects. */
  FileSources limitedTo(Set<Object> allowed) {
    return new AskedFiles(files, allowed);
  }
}
