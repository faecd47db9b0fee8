package dev.sluice.sql.parse.support;

import static java.util.Map.entry;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.type.DataType;
import dev.sluice.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;

/** The T-SQL that each {@code {fn ...}} escape stands for. */
public final class JdbcFunctions {
  private static final Map<String, String> RENAMED =
      Map.ofEntries(
          entry("ATAN2", "ATN2"),
          entry("CHAR_LENGTH", "LEN"),
          entry("CHARACTER_LENGTH", "LEN"),
          entry("DATABASE", "DB_NAME"),
          entry("DAYOFMONTH", "DAY"),
          entry("IFNULL", "COALESCE"),
          entry("INSERT", "STUFF"),
          entry("LCASE", "LOWER"),
          entry("LENGTH", "LEN"),
          entry("LOCATE", "CHARINDEX"),
          entry("NOW", "GETDATE"),
          entry("OCTET_LENGTH", "DATALENGTH"),
          entry("REPEAT", "REPLICATE"),
          entry("UCASE", "UPPER"),
          entry("USER", "CURRENT_USER"));

  private JdbcFunctions() {}

  /** A name that is not listed is taken to be T-SQL's own. */
  public static SqlNode call(String name, List<SqlNode> operands, SqlParserPos pos) {
    Escape escape = new Escape(name, operands, pos);
    return switch (name) {
      case "CONCAT" -> SqlStdOperatorTable.CONCAT.createCall(pos, escape.exactly(2));
      case "MOD" -> SqlStdOperatorTable.PERCENT_REMAINDER.createCall(pos, escape.exactly(2));
      case "TRUNCATE" -> escape.truncate();
      case "CURDATE", "CURRENT_DATE" -> escape.now(DataType.DATE);
      case "CURTIME", "CURRENT_TIME" -> escape.now(Types.TIME);
      case "HOUR", "MINUTE", "SECOND", "QUARTER", "WEEK", "DAYOFYEAR" ->
          escape.part("DATEPART", name);
      case "DAYOFWEEK" -> escape.part("DATEPART", "WEEKDAY");
      case "DAYNAME" -> escape.part("DATENAME", "WEEKDAY");
      case "MONTHNAME" -> escape.part("DATENAME", "MONTH");
      case "TIMESTAMPADD" -> escape.withInterval("DATEADD");
      case "TIMESTAMPDIFF" -> escape.withInterval("DATEDIFF");
      default ->
          Calls.function(RENAMED.getOrDefault(name, name), pos, operands.toArray(new SqlNode[0]));
    };
  }

  /** The type that {@code {fn CONVERT(x, SQL_name)}} names. The prefix is optional. */
  public static DataType type(SourceToken token) {
    String name = Names.name(token).text().toUpperCase(Locale.ROOT).replaceFirst("^SQL_", "");
    return switch (name) {
      case "CHAR", "VARCHAR", "LONGVARCHAR", "CLOB" -> DataType.varchar(DataType.MAX);
      case "NCHAR", "NVARCHAR", "LONGNVARCHAR", "NCLOB", "WCHAR", "WVARCHAR", "WLONGVARCHAR" ->
          DataType.nvarchar(DataType.MAX);
      case "BINARY", "VARBINARY", "LONGVARBINARY", "BLOB" ->
          DataType.sized(TypeKind.VARBINARY, DataType.MAX);
      case "GUID" -> DataType.UNIQUEIDENTIFIER;
      default -> Types.declared(name, List.of(), Types.CONVERSION_LENGTH, token);
    };
  }

  private record Escape(String name, List<SqlNode> operands, SqlParserPos pos) {
    List<SqlNode> exactly(int count) {
      if (operands.size() != count) {
        throw invalid("takes " + count + (count == 1 ? " argument." : " arguments."));
      }
      return operands;
    }

    SqlNode truncate() {
      SqlNode towardZero = SqlLiteral.createExactNumeric("1", pos);
      return Calls.function("ROUND", pos, exactly(2).get(0), operands.get(1), towardZero);
    }

    SqlNode now(DataType type) {
      exactly(0);
      return Calls.cast(pos, Calls.function("GETDATE", pos), type);
    }

    SqlNode part(String function, String datepart) {
      return Calls.function(function, pos, new SqlIdentifier(datepart, pos), exactly(1).get(0));
    }

    SqlNode withInterval(String function) {
      List<SqlNode> translated = new ArrayList<>(exactly(3));
      if (!(operands.get(0) instanceof SqlIdentifier interval && interval.isSimple())) {
        throw invalid("takes an interval such as SQL_TSI_DAY first.");
      }
      String unit = interval.getSimple().toUpperCase(Locale.ROOT).replaceFirst("^SQL_TSI_", "");
      String datepart = unit.equals("FRAC_SECOND") ? "NANOSECOND" : unit;
      translated.set(0, new SqlIdentifier(datepart, interval.getParserPosition()));
      return Calls.function(function, pos, translated.toArray(new SqlNode[0]));
    }

    private SluiceException invalid(String rule) {
      return new SluiceException(ErrorCode.INVALID_QUERY, "{fn " + name + "} " + rule)
          .at(Errors.position(pos));
    }
  }
}
