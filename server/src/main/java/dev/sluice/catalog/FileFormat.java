package dev.sluice.catalog;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How the files of an external table are laid out. The names of the enums' constants are stored.
 *
 * @param options the FORMAT_OPTIONS that were stated, as written, by name
 */
public record FileFormat(
    Header header, Type type, @Nullable Codec codec, Map<String, String> options)
    implements CatalogObject {
  public FileFormat {
    options = Map.copyOf(options);
  }

  /** The FORMAT_TYPE option. */
  public enum Type {
    DELIMITEDTEXT,
    DELTA,
    JSON,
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
}
