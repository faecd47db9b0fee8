package dev.sluice.wire;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * JDBC's {@code {fn ...}} functions. Each is followed by a colon and the T-SQL function that it
 * needs, unless the two have the same name; one that is an operator needs none.
 */
public enum EscapeFunctions {
  NUMERIC(
      "ABS ACOS ASIN ATAN ATAN2:ATN2 CEILING COS COT DEGREES EXP FLOOR LOG LOG10 MOD: PI POWER"
          + " RADIANS RAND ROUND SIGN SIN SQRT TAN TRUNCATE:ROUND"),
  STRING(
      "ASCII CHAR CHAR_LENGTH:LEN CHARACTER_LENGTH:LEN CONCAT: DIFFERENCE INSERT:STUFF LCASE:LOWER"
          + " LEFT LENGTH:LEN LOCATE:CHARINDEX LTRIM OCTET_LENGTH:DATALENGTH REPEAT:REPLICATE"
          + " REPLACE RIGHT RTRIM SOUNDEX SPACE SUBSTRING UCASE:UPPER"),
  SYSTEM("DATABASE:DB_NAME IFNULL:COALESCE USER:CURRENT_USER"),
  TIME_DATE(
      "CURDATE:GETDATE CURRENT_DATE:GETDATE CURRENT_TIME:GETDATE CURRENT_TIMESTAMP CURTIME:GETDATE"
          + " DAYNAME:DATENAME DAYOFMONTH:DAY DAYOFWEEK:DATEPART DAYOFYEAR:DATEPART HOUR:DATEPART"
          + " MINUTE:DATEPART MONTH MONTHNAME:DATENAME NOW:GETDATE QUARTER:DATEPART"
          + " SECOND:DATEPART TIMESTAMPADD:DATEADD TIMESTAMPDIFF:DATEDIFF WEEK:DATEPART YEAR");

  private final String entries;

  EscapeFunctions(String entries) {
    this.entries = entries;
  }

  /** Those that a server with these T-SQL functions can run, as DatabaseMetaData lists them. */
  public String offeredBy(Set<String> serverFunctions) {
    return Arrays.stream(entries.split(" "))
        .filter(entry -> entry.endsWith(":") || serverFunctions.contains(needed(entry)))
        .map(entry -> entry.split(":", -1)[0])
        .collect(Collectors.joining(","));
  }

  private static String needed(String entry) {
    return entry.substring(entry.indexOf(':') + 1);
  }
}
