package dev.sluice.format.text;

/** The options of text files, with their names in a file format, in OPENROWSET and in COPY. */
public enum TextOption {
  FIELD_TERMINATOR("FIELD_TERMINATOR", "FIELDTERMINATOR", "FIELDTERMINATOR"),
  QUOTE("STRING_DELIMITER", "FIELDQUOTE", "FIELDQUOTE"),
  ROW_TERMINATOR("ROW_TERMINATOR", "ROWTERMINATOR", "ROWTERMINATOR"),
  ESCAPE("ESCAPE_CHAR", "ESCAPECHAR", "ESCAPECHAR"),
  FIRST_ROW("FIRST_ROW", "FIRSTROW", "FIRSTROW"),
  HEADER_ROW("HEADER_ROW"),
  FOOTER_ROWS("FOOTER_ROWS"),
  SKIP_EMPTY_ROWS("SKIP_EMPTY_ROWS"),
  TRIM_SPACES("TRIM_SPACES"),
  USE_TYPE_DEFAULT("USE_TYPE_DEFAULT"),
  NULL_VALUE("NULL_VALUE"),
  DATE_FORMAT("DATE_FORMAT", "DATEFORMAT", "DATEFORMAT"),
  DECIMAL_SEPARATOR("DECIMAL_SEPARATOR"),
  THOUSANDS_SEPARATOR("THOUSANDS_SEPARATOR"),
  ENCODING("ENCODING", "CODEPAGE", "ENCODING"),
  DATA_FILE_TYPE("", "DATAFILETYPE", ""),
  COMPRESSION("DATA_COMPRESSION", "DATA_COMPRESSION", "COMPRESSION"),
  PARSER_VERSION("PARSER_VERSION"),
  READ_OPTIONS("TABLE_OPTIONS", "ROWSET_OPTIONS", "");

  private final String inFileFormat;
  private final String inOpenRowset;
  private final String inCopy;

  TextOption(String everywhere) {
    this(everywhere, everywhere, everywhere);
  }

  TextOption(String inFileFormat, String inOpenRowset, String inCopy) {
    this.inFileFormat = inFileFormat;
    this.inOpenRowset = inOpenRowset;
    this.inCopy = inCopy;
  }

  /** Empty if the statement has no such option. */
  public String nameIn(OptionSyntax syntax) {
    return switch (syntax) {
      case FILE_FORMAT -> inFileFormat;
      case OPENROWSET -> inOpenRowset;
      case COPY -> inCopy;
    };
  }
}
