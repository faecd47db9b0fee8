package dev.sluice.sql.bind;

import com.google.common.collect.ImmutableMap;
import dev.sluice.catalog.Scope;
import dev.sluice.sql.algebra.Recursion;
import dev.sluice.sql.expr.Keys;
import java.util.Optional;
import org.apache.calcite.sql.SqlWithItem;
import org.jspecify.annotations.Nullable;

/**
 * What the names in a query can refer to, besides its own FROM clause.
 *
 * @param scope the default database and schema
 * @param enclosing the query around a subquery
 * @param commonTables by lower-case name
 */
record Environment(
    Binding binding,
    Scope scope,
    @Nullable Closure enclosing,
    ImmutableMap<String, CommonTable> commonTables) {

  /**
   * A CTE, with the environment in which it was defined.
   *
   * @param recursion not null inside the CTE's own recursive part
   */
  record CommonTable(
      SqlWithItem definition, Environment environment, Recursion.@Nullable Table recursion) {}

  Keys keys() {
    return binding.functions().keys();
  }

  Environment inside(Closure closure) {
    return new Environment(binding, scope, closure, commonTables);
  }

  Environment with(SqlWithItem item) {
    return with(new CommonTable(item, new Environment(binding, scope, null, commonTables), null));
  }

  private Environment with(CommonTable table) {
    return new Environment(
        binding,
        scope,
        enclosing,
        ImmutableMap.<String, CommonTable>builder()
            .putAll(commonTables)
            .put(Nodes.fold(table.definition().name.getSimple()), table)
            .buildKeepingLast());
  }

  /** Where the CTE's name means the rows of the previous round. */
  Environment recursing(SqlWithItem item, Recursion.Table table) {
    return with(new CommonTable(item, this, table));
  }

  Optional<CommonTable> commonTable(String name) {
    return Optional.ofNullable(commonTables.get(Nodes.fold(name)));
  }
}
