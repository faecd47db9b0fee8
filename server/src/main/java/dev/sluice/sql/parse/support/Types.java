package dev.sluice.sql.parse.support;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.sql.ast.Identifier;
import dev.sluice.type.Collation;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Resolves types and collations, placing any failure in the text. */
public final class Types {
  /** The length of text or binary that was declared without one, in CAST and CONVERT. */
  public static final int CONVERSION_LENGTH = 30;

  /** The same, in a column. */
  public static final int COLUMN_LENGTH = 1;

  public static final DataType TIME = DataType.temporal(TypeKind.TIME, DataType.MAX_TIME_SCALE);

  private Types() {}

  public static DataType declared(
      String name, List<Integer> arguments, int defaultLength, SourceToken start) {
    try {
      return DataType.declared(name, arguments, defaultLength);
    } catch (SluiceException e) {
      throw e.at(start.position());
    }
  }

  public static Collation collation(SourceToken name) {
    try {
      return Collation.named(name.value());
    } catch (SluiceException e) {
      throw e.at(name.position());
    }
  }

  public static DataType collated(DataType type, @Nullable Collation collation, Identifier column) {
    if (collation == null) {
      return type;
    }
    if (!type.kind().isText()) {
      throw new SluiceException(
              ErrorCode.INVALID_QUERY,
              "Column %s is %s, and COLLATE applies only to text.".formatted(column.text(), type))
          .at(column.position());
    }
    return type.withCollation(collation);
  }
}
