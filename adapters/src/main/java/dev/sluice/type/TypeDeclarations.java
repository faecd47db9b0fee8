package dev.sluice.type;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.List;
import java.util.Locale;

/** Turns a type's written name and arguments into a {@link DataType}. */
final class TypeDeclarations {
  private final String name;
  private final List<Integer> arguments;

  private TypeDeclarations(String name, List<Integer> arguments) {
    this.name = name.toLowerCase(Locale.ROOT);
    this.arguments = arguments;
  }

  static DataType resolve(String name, List<Integer> arguments, int defaultLength) {
    return new TypeDeclarations(name, arguments).resolve(defaultLength);
  }

  private DataType resolve(int defaultLength) {
    return switch (name) {
      case "bit", "boolean" -> plain(DataType.BIT);
      case "tinyint" -> plain(DataType.TINYINT);
      case "smallint" -> plain(DataType.SMALLINT);
      case "int", "integer" -> plain(DataType.INT);
      case "bigint" -> plain(DataType.BIGINT);
      case "smallmoney" -> plain(DataType.SMALLMONEY);
      case "money" -> plain(DataType.MONEY);
      case "real" -> plain(DataType.REAL);
      case "double", "double precision" -> plain(DataType.FLOAT);
      case "float" -> single(53, 1, 53) <= 24 ? DataType.REAL : DataType.FLOAT;
      case "decimal", "dec", "numeric" -> decimal();
      case "date" -> plain(DataType.DATE);
      case "smalldatetime" -> plain(DataType.SMALLDATETIME);
      case "datetime" -> plain(DataType.DATETIME);
      case "time" -> temporal(TypeKind.TIME);
      case "datetime2", "timestamp" -> temporal(TypeKind.DATETIME2);
      case "datetimeoffset" -> temporal(TypeKind.DATETIMEOFFSET);
      case "uniqueidentifier" -> plain(DataType.UNIQUEIDENTIFIER);
      case "sysname" -> plain(DataType.nvarchar(128));
      case "char", "character" -> fixed(TypeKind.CHAR, defaultLength);
      case "nchar" -> fixed(TypeKind.NCHAR, defaultLength);
      case "binary" -> fixed(TypeKind.BINARY, defaultLength);
      case "varchar", "char varying", "character varying" ->
          varying(TypeKind.VARCHAR, defaultLength);
      case "nvarchar" -> varying(TypeKind.NVARCHAR, defaultLength);
      case "varbinary" -> varying(TypeKind.VARBINARY, defaultLength);
      case "text" -> plain(DataType.sized(TypeKind.VARCHAR, DataType.MAX));
      case "ntext" -> plain(DataType.sized(TypeKind.NVARCHAR, DataType.MAX));
      case "image" -> plain(DataType.sized(TypeKind.VARBINARY, DataType.MAX));
      case "xml", "json" -> throw unsupported("Use nvarchar(max).");
      default -> throw unsupported("Use a number, text, binary, date or time type.");
    };
  }

  private DataType plain(DataType type) {
    allowArguments(0);
    return type;
  }

  private DataType decimal() {
    allowArguments(2);
    int precision = argument(0, 18, 1, DataType.MAX_DIGITS);
    return DataType.decimal(precision, argument(1, 0, 0, precision));
  }

  private DataType temporal(TypeKind kind) {
    return DataType.temporal(kind, single(DataType.MAX_TIME_SCALE, 0, DataType.MAX_TIME_SCALE));
  }

  private DataType fixed(TypeKind kind, int defaultLength) {
    return DataType.sized(kind, single(defaultLength, 1, DataType.longestLength(kind)));
  }

  private DataType varying(TypeKind kind, int defaultLength) {
    return arguments.equals(List.of(DataType.MAX))
        ? DataType.sized(kind, DataType.MAX)
        : fixed(kind, defaultLength);
  }

  private int single(int absent, int lowest, int highest) {
    allowArguments(1);
    return argument(0, absent, lowest, highest);
  }

  private int argument(int index, int absent, int lowest, int highest) {
    int value = index < arguments.size() ? arguments.get(index) : absent;
    if (value < lowest || value > highest) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "%s is out of range for type %s. Give a number from %s to %s."
              .formatted(value == DataType.MAX ? "max" : value, name, lowest, highest));
    }
    return value;
  }

  private void allowArguments(int most) {
    if (arguments.size() > most) {
      throw new SluiceException(
          ErrorCode.INVALID_QUERY,
          "Type %s takes %s in parentheses."
              .formatted(name, List.of("nothing", "one number", "two numbers").get(most)));
    }
  }

  private SluiceException unsupported(String advice) {
    return new SluiceException(
        ErrorCode.NOT_SUPPORTED, "Type %s is not supported. %s".formatted(name, advice));
  }
}
