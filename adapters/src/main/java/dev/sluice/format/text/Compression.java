package dev.sluice.format.text;

import com.google.common.base.Ascii;
import java.util.Optional;
import java.util.stream.Stream;

/** How a text file is compressed. */
public enum Compression {
  NONE("", ""),
  GZIP("GzipCodec", ".gz"),
  DEFLATE("DefaultCodec", ".deflate"),
  SNAPPY("SnappyCodec", ".snappy");

  private final String codec;
  private final String extension;

  Compression(String codec, String extension) {
    this.codec = codec;
    this.extension = extension;
  }

  /** By its own name or Hadoop's, with or without the package. */
  static Optional<Compression> named(String written) {
    String name = written.replace("org.apache.hadoop.io.compress.", "");
    return Stream.of(values())
        .filter(kind -> name.equalsIgnoreCase(kind.name()) || name.equalsIgnoreCase(kind.codec))
        .findFirst();
  }

  /** What a file's extension says. */
  public static Compression ofFile(String name) {
    return Stream.of(GZIP, DEFLATE, SNAPPY)
        .filter(kind -> Ascii.toLowerCase(name).endsWith(kind.extension))
        .findFirst()
        .orElse(NONE);
  }

  /** With its dot; empty for none. */
  public String extension() {
    return extension;
  }
}
