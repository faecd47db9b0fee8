package dev.sluice.format.parquet;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.SchemaElement;

/**
 * A file's top-level columns.
 *
 * @param shape a digest of the whole schema, nested fields included
 */
public record ParquetSchema(List<ParquetColumn> columns, String shape) {
  private static final int DEEPEST = 100;

  /** The tree is stored depth first, after its root. */
  static ParquetSchema of(String file, List<SchemaElement> stored) {
    List<SchemaElement> elements = stored.subList(1, stored.size());
    Hasher shape = Hashing.sha256().newHasher();
    elements.forEach(element -> shape.putUnencodedChars(element.toString()));
    TreeReader reader = new TreeReader(file, elements.iterator());
    List<ParquetColumn> columns = new ArrayList<>();
    while (reader.elements.hasNext()) {
      columns.add(reader.next(1));
    }
    return new ParquetSchema(List.copyOf(columns), shape.hash().toString());
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ParquetSchema schema && shape.equals(schema.shape);
  }

  @Override
  public int hashCode() {
    return shape.hashCode();
  }

  private static final class TreeReader {
    private final String file;
    private final Iterator<SchemaElement> elements;
    private int leaves;

    TreeReader(String file, Iterator<SchemaElement> elements) {
      this.file = file;
      this.elements = elements;
    }

    ParquetColumn next(int depth) {
      if (depth > DEEPEST) {
        throw new SluiceException(
            ErrorCode.LIMIT_EXCEEDED,
            "The columns of %s nest more than %s deep. Write it with a flatter schema."
                .formatted(file, DEEPEST));
      }
      SchemaElement element = elements.next();
      int firstLeaf = leaves;
      List<ParquetColumn> fields = new ArrayList<>();
      while (fields.size() < element.getNum_children()) {
        fields.add(next(depth + 1));
      }
      if (fields.isEmpty() && element.isSetType()) {
        leaves++;
      }
      return ParquetTypes.columnOf(element, firstLeaf, List.copyOf(fields));
    }
  }
}
