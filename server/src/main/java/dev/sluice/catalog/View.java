package dev.sluice.catalog;

import com.google.common.collect.ImmutableMap;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stored query, bound again at each use, with its own schema as the default.
 *
 * @param queryColumns the names that the query gave its columns when the view was defined
 * @param materialization null for a plain view
 */
public record View(
    Header header,
    List<Column> columns,
    String query,
    List<String> queryColumns,
    @Nullable Materialization materialization)
    implements Relation {

  /**
   * What CREATE and ALTER MATERIALIZED VIEW said. The rows are not part of the catalog.
   *
   * @param options as written
   */
  public record Materialization(Map<String, String> options, boolean disabled) {
    public Materialization {
      options = ImmutableMap.copyOf(options);
    }
  }

  public View {
    columns = List.copyOf(columns);
    queryColumns = List.copyOf(queryColumns);
  }

  public View(Header header, List<Column> columns, String query, List<String> queryColumns) {
    this(header, columns, query, queryColumns, null);
  }

  public View with(Header newHeader, @Nullable Materialization newMaterialization) {
    return new View(newHeader, columns, query, queryColumns, newMaterialization);
  }

  /** Whether it is materialized and not disabled. */
  public boolean isKeptFresh() {
    return materialization != null && !materialization.disabled();
  }
}
