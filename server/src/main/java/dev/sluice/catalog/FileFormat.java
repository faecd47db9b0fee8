package dev.sluice.catalog;

import org.jspecify.annotations.Nullable;

/**
 * How the files of an external table are laid out. The names of the enums' constants are stored.
 *
 * @param text present for delimited text only
 */
public record FileFormat(Header header, Type type, @Nullable Codec codec, @Nullable Text text)
    implements CatalogObject {

  /** The FORMAT_TYPE option. */
  public enum Type {
    DELIMITEDTEXT,
    PARQUET
  }

  /** The DATA_COMPRESSION option. */
  public enum Codec {
    GZIP("GzipCodec"),
    SNAPPY("SnappyCodec");

    private final String simpleName;

    Codec(String simpleName) {
      this.simpleName = simpleName;
    }

    /** As DDL spells it. */
    public String className() {
      return "org.apache.hadoop.io.compress." + simpleName;
    }
  }

  /** The ENCODING option. */
  public enum Encoding {
    UTF8,
    UTF16
  }

  /**
   * FORMAT_OPTIONS. Separators are as written, with their escapes and hex.
   *
   * @param fieldTerminator null if unstated, which means {@link #DEFAULT_FIELD_TERMINATOR}
   */
  public record Text(
      @Nullable String fieldTerminator,
      @Nullable String stringDelimiter,
      int firstRow,
      boolean useTypeDefault,
      @Nullable String dateFormat,
      Encoding encoding,
      @Nullable String parserVersion) {
    public static final String DEFAULT_FIELD_TERMINATOR = "|";

    public String effectiveFieldTerminator() {
      return fieldTerminator == null ? DEFAULT_FIELD_TERMINATOR : fieldTerminator;
    }
  }
}
