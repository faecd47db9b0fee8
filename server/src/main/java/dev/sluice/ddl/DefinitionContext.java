package dev.sluice.ddl;

import dev.sluice.access.Guard;
import dev.sluice.catalog.CatalogEdit;
import dev.sluice.catalog.Scope;
import dev.sluice.scan.ScanContext;
import dev.sluice.security.OpenKeys;
import dev.sluice.sql.bind.Binder;
import dev.sluice.type.Column;
import java.util.List;
import org.apache.calcite.sql.SqlNode;

/** What a definition needs from the session that runs it. */
public interface DefinitionContext {
  CatalogEdit edit();

  Scope scope();

  OpenKeys openKeys();

  ScanContext scanContext();

  /**
   * The columns of a query, bound against the edit's current catalog. A column that the query does
   * not name has an empty name. Fails if views refer to each other in a circle.
   */
  List<Column> describe(SqlNode query, Scope scope);

  /** For text that is to be stored, against the edit's current catalog. */
  Binder binder(Scope scope);

  /** Fails if a query of the gateway's own making is not valid. It needs no rights. */
  void validate(SqlNode query);

  /** The rights of whoever runs the definition, over the edit's current catalog. */
  Guard guard();

  /** Runs a query that gives one row of bigint values, against the edit's current catalog. */
  List<Long> count(SqlNode query);
}
