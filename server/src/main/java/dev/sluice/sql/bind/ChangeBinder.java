package dev.sluice.sql.bind;

import dev.sluice.catalog.LocalTable;
import dev.sluice.catalog.TableRules;
import dev.sluice.sql.algebra.Plans;
import dev.sluice.sql.algebra.TableChange;
import dev.sluice.sql.ast.CopyInto;
import dev.sluice.sql.ast.Modification;
import dev.sluice.sql.ast.ObjectName;
import dev.sluice.sql.ast.Option;
import dev.sluice.sql.ast.Permission;
import dev.sluice.sql.ast.Statement;
import dev.sluice.sql.expr.Literals;
import dev.sluice.sql.expr.Rex;
import dev.sluice.type.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlNodeList;

/** Binds what changes a local table's rows. */
public final class ChangeBinder {
  private final Environment environment;
  private final Predicate<LocalTable> identityInsert;

  ChangeBinder(Environment environment, Predicate<LocalTable> identityInsert) {
    this.environment = environment;
    this.identityInsert = identityInsert;
  }

  /** Whether {@link #bind} takes the statement. */
  public static boolean takes(Statement statement) {
    return statement instanceof Statement.Insert || statement instanceof Modification;
  }

  public static List<Option> hints(Statement statement) {
    return statement instanceof Statement.Insert insert
        ? insert.hints()
        : ((Modification) statement).hints();
  }

  public TableChange bind(Statement statement) {
    return environment.binding().settle(() -> bindOnce(statement));
  }

  private TableChange bindOnce(Statement statement) {
    if (statement instanceof Statement.Insert insert) {
      LocalTable table = table(insert.table());
      environment.binding().guard().require(Permission.INSERT, table);
      return InsertBinder.listing(table, insert.columns(), identityInsert.test(table), environment)
          .change(insert.source());
    }
    SqlNodeList with = ((Modification) statement).head().with();
    Environment inside = with == null ? environment : QueryBinder.define(with, environment);
    return statement instanceof Modification.Merge merge
        ? new MergeBinder(merge, inside, identityInsert).bind()
        : new UpdateBinder((Modification.Searched) statement, inside).bind();
  }

  /** COPY INTO. The function gives the files for the columns that are loaded. */
  public TableChange load(
      CopyInto copy, boolean loadsIdentity, Function<List<Column>, LoadedFiles> source) {
    return CopyBinder.bind(copy, loadsIdentity, source, environment);
  }

  public LocalTable table(ObjectName name) {
    return Target.table(name, environment);
  }

  /** Stores a query's rows in a table with as many columns. */
  public TableChange fill(LocalTable table, BoundQuery query) {
    return new InsertBinder(table, table.columns(), environment).change(query.plan());
  }

  /**
   * Copies the rows of a table to its next revision.
   *
   * @param takesDefault tells which new columns get their DEFAULT, and not NULL
   */
  public TableChange copy(LocalTable from, LocalTable to, Predicate<Column> takesDefault) {
    RelNode rows = Target.read(from, from.columns(), environment).plan();
    List<Column> targets = new ArrayList<>();
    List<RexNode> values = new ArrayList<>();
    for (Column column : to.columns()) {
      int index = from.indexOf(column.name());
      if (index >= 0 || !takesDefault.test(column)) {
        targets.add(column);
        values.add(index >= 0 ? Rex.column(rows, index) : Literals.nullOf(column.type()));
      }
    }
    return new InsertBinder(to, targets, environment).change(Plans.project(rows, values));
  }

  /** Tests a table's rows against the rules that it did not have before. */
  public List<TableChange.Violation> newRules(LocalTable table, TableRules before) {
    return new Violations(table, environment).inAllRows(before);
  }
}
