package dev.sluice.session;

import dev.sluice.access.Authority;
import dev.sluice.catalog.Catalog;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.script.Context;
import dev.sluice.script.Settings;
import dev.sluice.sql.ast.Control;
import dev.sluice.sql.ast.ParsedStatement;
import dev.sluice.sql.ast.Script;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.bind.Binder;
import dev.sluice.sql.bind.ChangeBinder;
import dev.sluice.sql.bind.FileSources;
import dev.sluice.sql.expr.UnboundParameter;
import dev.sluice.system.ResultDescription;
import dev.sluice.type.Column;
import dev.sluice.type.DataType;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Binds a script without running it, to learn its parameters' types and its first result. */
final class Describer {
  private static final DataType UNKNOWN = DataType.nvarchar(DataType.MAX);

  private final SessionState state;
  private final Authority authority;
  private final Settings settings;
  private final Clock clock;
  private final FileSources files;

  Describer(
      SessionState state, Authority authority, Settings settings, Clock clock, FileSources files) {
    this.authority = authority;
    this.files = files;
    this.state = state;
    this.settings = settings;
    this.clock = clock;
  }

  /** Later statements may depend on what the first one does, so only that one is bound. */
  Description describe(Script script) {
    List<DataType> types = new ArrayList<>(Collections.nCopies(script.parameterCount(), UNKNOWN));
    Statement first =
        script.statements().stream()
            .map(ParsedStatement::statement)
            .filter(statement -> !(statement instanceof Control.SetOptions))
            .findFirst()
            .orElse(null);
    Binder binder = binder(index -> UnboundParameter.create(index, type -> types.set(index, type)));
    if (first != null && ChangeBinder.takes(first)) {
      binder.changes(state.identities()::isExplicit).bind(first);
    }
    List<ResultColumn> columns = columns(first, binder);
    return new Description(List.copyOf(types), columns);
  }

  /** sp_describe_first_result_set: the columns of the first query in the text. */
  Result firstResult(Script.Batch batch, StatementRun run) {
    Statement first = null;
    for (ParsedStatement parsed : Control.flatten(batch.statements())) {
      Statement statement = parsed.statement();
      if (statement instanceof Control.Call
          || statement instanceof Control.ExecuteText
          || statement instanceof Statement.Use) {
        throw new SluiceException(
            ErrorCode.NOT_SUPPORTED,
            "Describing a result that comes from or after EXEC or USE is not supported. Describe the query itself.");
      }
      if (statement instanceof Statement.Query || statement instanceof Statement.Explain) {
        first = statement;
        break;
      }
    }
    Binder binder = binder(Context.of(batch, settings).activation()::literal);
    List<Column> described = columns(first, binder).stream().map(ResultColumn::column).toList();
    return Cursor.listed(ResultDescription.columns(), ResultDescription.rows(described), run);
  }

  private List<ResultColumn> columns(@Nullable Statement statement, Binder binder) {
    List<ResultColumn> columns = List.of();
    if (statement instanceof Statement.Query query) {
      columns = ResultColumn.of(binder.query(query.query()));
    } else if (statement instanceof Statement.Explain) {
      columns = List.of(new ResultColumn(Explainer.COLUMN, null));
    }
    return ResultColumn.collated(columns, state.collation(settings));
  }

  private Binder binder(IntFunction<RexNode> parameters) {
    Catalog catalog = state.catalog();
    return new Binder(
        catalog,
        state.scope(catalog, settings),
        state.standing(settings.databaseId()),
        clock.instant(),
        parameters,
        files,
        state.guard(catalog, authority, () -> {}));
  }
}
