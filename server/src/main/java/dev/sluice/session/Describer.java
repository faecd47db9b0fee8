package dev.sluice.session;

import dev.sluice.catalog.Catalog;
import dev.sluice.catalog.Scope;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.ChangeBinder;
import dev.sluice.sql.expr.UnboundParameter;
import dev.sluice.type.DataType;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Binds a script without running it, to learn its parameters' types and its first result. */
final class Describer {
  private static final DataType UNKNOWN = DataType.nvarchar(DataType.MAX);

  private final SessionState state;
  private final Clock clock;

  Describer(SessionState state, Clock clock) {
    this.state = state;
    this.clock = clock;
  }

  /** Later statements may depend on what the first one does, so only that one is bound. */
  Description describe(Script script) {
    List<DataType> types = new ArrayList<>(Collections.nCopies(script.parameterCount(), UNKNOWN));
    Catalog catalog = state.catalog();
    Scope scope = state.scope(catalog);
    Binder binder =
        new Binder(
            catalog,
            scope,
            state.user(),
            clock.instant(),
            index -> UnboundParameter.create(index, type -> types.set(index, type)));
    Statement first = script.statements().isEmpty() ? null : script.statements().get(0).statement();
    List<ResultColumn> columns = List.of();
    if (first instanceof Statement.Query query) {
      columns = ResultColumn.of(binder.query(query.query()));
    } else if (first instanceof Statement.Explain) {
      columns = Explainer.COLUMNS;
    } else if (first != null && ChangeBinder.takes(first)) {
      binder.changes(state.identities()::isExplicit).bind(first);
    }
    return new Description(List.copyOf(types), ResultColumn.collated(columns, state.collation()));
  }
}
