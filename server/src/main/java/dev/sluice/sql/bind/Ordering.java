package dev.sluice.sql.bind;

import java.util.List;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** A query's ORDER BY, OFFSET and FETCH or LIMIT, as written. */
record Ordering(List<SqlNode> keys, @Nullable SqlNode offset, @Nullable SqlNode fetch) {
  static final Ordering NONE = new Ordering(List.of(), null, null);
}
