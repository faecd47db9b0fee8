package dev.sluice.wire;

/** The lists of words that DatabaseMetaData reports, to our driver and to stock Avatica alike. */
public final class Vocabulary {
  /** Those that SQL:2003 lacks. */
  public static final String KEYWORDS =
      "APPLY,BULK,CREDENTIAL,DATABASE,EXPLAIN,LIMIT,OFFSET,OPENROWSET,OPTION,PERCENT,TOP,"
          + "TRAN,TRUNCATE,TRY_CAST,TRY_CONVERT,USE";

  public static final String NUMERIC_FUNCTIONS =
      "ABS,ACOS,ASIN,ATAN,ATAN2,CEILING,COS,COT,DEGREES,EXP,FLOOR,LOG,LOG10,MOD,PI,POWER,"
          + "RADIANS,ROUND,SIGN,SIN,SQRT,TAN,TRUNCATE";
  public static final String STRING_FUNCTIONS =
      "ASCII,CHAR,CHAR_LENGTH,CONCAT,INSERT,LCASE,LEFT,LENGTH,LOCATE,LTRIM,OCTET_LENGTH,"
          + "REPEAT,REPLACE,RIGHT,RTRIM,SPACE,SUBSTRING,UCASE";
  public static final String SYSTEM_FUNCTIONS = "DATABASE,IFNULL,USER";
  public static final String TIME_DATE_FUNCTIONS =
      "CURDATE,CURTIME,DAYNAME,DAYOFMONTH,DAYOFWEEK,DAYOFYEAR,HOUR,MINUTE,MONTH,MONTHNAME,"
          + "NOW,QUARTER,SECOND,TIMESTAMPADD,TIMESTAMPDIFF,WEEK,YEAR";

  private Vocabulary() {}
}
