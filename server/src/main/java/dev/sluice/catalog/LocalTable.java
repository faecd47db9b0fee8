package dev.sluice.catalog;

import com.google.common.collect.ImmutableMap;
import dev.sluice.type.Column;
import java.util.List;
import java.util.Map;

/**
 * A table whose rows the engine keeps in the data folder.
 *
 * @param options those that cannot change a result, such as DISTRIBUTION, kept as written
 */
public record LocalTable(Header header, List<Column> columns, Map<String, String> options)
    implements Relation {
  public LocalTable {
    columns = List.copyOf(columns);
    options = ImmutableMap.copyOf(options);
  }
}
