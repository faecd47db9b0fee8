package dev.sluice.accelerate.views;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.sluice.accelerate.version.Inputs;
import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.View;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.bind.FileSources;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/** The materialized views of a catalog, by the tables that they read. Thread-safe. */
public final class ViewIndex {
  /** Binds a view against the statement's catalog. */
  public interface ViewBinder {
    BoundView bind(View view, FileSources files);
  }

  /**
   * The views of one catalog.
   *
   * @param byFiles those that cannot be bound without asking about files, by the first question
   */
  private record Indexed(
      Catalog catalog,
      Map<Integer, Candidate> byId,
      ListMultimap<String, Candidate> byTable,
      ListMultimap<Object, View> byFiles) {
    Indexed(Catalog catalog) {
      this(catalog, new HashMap<>(), ArrayListMultimap.create(), ArrayListMultimap.create());
    }
  }

  /** The latest that was asked for. Most DDL leaves most of its candidates as they are. */
  private volatile Indexed latest = new Indexed(new Catalog(List.of()));

  /** The views that read any of a query's tables, oldest first. */
  public List<Candidate> over(Inputs inputs, AskedFiles asked, Catalog catalog, ViewBinder binder) {
    Indexed indexed = latest;
    if (!indexed.catalog().equals(catalog)) {
      indexed = index(catalog, indexed.byId(), asked.limitedTo(Set.of()), binder);
      latest = indexed;
    }
    Set<Candidate> found = new TreeSet<>(Comparator.comparingInt(each -> each.view().id()));
    inputs.byKey().keySet().stream().map(indexed.byTable()::get).forEach(found::addAll);
    FileSources files = asked.limitedTo(asked.subjects());
    for (Object subject : asked.subjects()) {
      for (View view : indexed.byFiles().get(subject)) {
        bind(view, catalog, files, binder, more -> {}).ifPresent(found::add);
      }
    }
    return List.copyOf(found);
  }

  private static Indexed index(
      Catalog catalog, Map<Integer, Candidate> earlier, FileSources noFiles, ViewBinder binder) {
    Indexed indexed = new Indexed(catalog);
    for (View view : catalog.materializedViews()) {
      Optional.ofNullable(earlier.get(view.id()))
          .filter(candidate -> candidate.holdsIn(catalog, view))
          .or(() -> bind(view, catalog, noFiles, binder, need -> indexed.byFiles().put(need, view)))
          .ifPresent(
              candidate -> {
                indexed.byId().put(view.id(), candidate);
                candidate
                    .tableNames()
                    .keySet()
                    .forEach(key -> indexed.byTable().put(key, candidate));
              });
    }
    return indexed;
  }

  /** A view whose table was dropped answers nothing. Its status says why. */
  private static Optional<Candidate> bind(
      View view, Catalog catalog, FileSources files, ViewBinder binder, Consumer<Object> needs) {
    try {
      return Optional.of(new Candidate(binder.bind(view, files), catalog));
    } catch (AskedFiles.NotAsked unanswered) {
      needs.accept(unanswered.subject());
      return Optional.empty();
    } catch (SluiceException broken) {
      return Optional.empty();
    }
  }
}
