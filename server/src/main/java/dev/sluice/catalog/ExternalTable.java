package dev.sluice.catalog;

import com.google.common.collect.ImmutableMap;
import dev.sluice.type.Column;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A table whose rows stay in a data source.
 *
 * @param fileFormatId null where the source is not made of files
 * @param options any others, such as TABLE_OPTIONS and VERSION_AS_OF, kept as written
 */
public record ExternalTable(
    Header header,
    List<Column> columns,
    int dataSourceId,
    String location,
    @Nullable Integer fileFormatId,
    Rejects rejects,
    Map<String, String> options,
    Keys keys)
    implements Relation {

  /** One of the {@code options}. */
  public static final String REJECTED_ROW_LOCATION = "REJECTED_ROW_LOCATION";

  /** Stored among the options, where no statement can set it. */
  private static final String INFERRED = "INFERRED_COLUMNS";

  /** The REJECT_TYPE option. The constants' names are stored. */
  public enum RejectType {
    VALUE,
    PERCENTAGE
  }

  /**
   * How many rows a query may reject.
   *
   * @param sampleRows how often a percentage is checked; 0 for a limit by value
   */
  public record Rejects(RejectType type, double value, int sampleRows) {
    public static final Rejects NONE = new Rejects(RejectType.VALUE, 0, 0);
  }

  public ExternalTable {
    columns = List.copyOf(columns);
    options = ImmutableMap.copyOf(options);
  }

  /** A table without keys. */
  public ExternalTable(
      Header header,
      List<Column> columns,
      int dataSourceId,
      String location,
      @Nullable Integer fileFormatId,
      Rejects rejects,
      Map<String, String> options) {
    this(header, columns, dataSourceId, location, fileFormatId, rejects, options, Keys.NONE);
  }

  @Override
  public Set<Integer> references() {
    return fileFormatId == null ? Set.of(dataSourceId) : Set.of(dataSourceId, fileFormatId);
  }

  /**
   * Whether the columns come from a sample of text, so that no value may be rounded to fit them.
   */
  public boolean hasInferredColumns() {
    return options.containsKey(INFERRED);
  }

  public ExternalTable withSampledColumns(List<Column> sampled) {
    Map<String, String> marked = new LinkedHashMap<>(options);
    marked.put(INFERRED, "TRUE");
    return new ExternalTable(
        header, sampled, dataSourceId, location, fileFormatId, rejects, marked, keys);
  }

  public ExternalTable withColumns(List<Column> newColumns) {
    return new ExternalTable(
        header, newColumns, dataSourceId, location, fileFormatId, rejects, options, keys);
  }
}
