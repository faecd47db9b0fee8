package dev.sluice.format.parquet;

import dev.sluice.store.RangeCopier.Piece;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Finds, from the headers of its pages, the start of a chunk that holds its first values. */
final class FirstPages {
  private static final int HEADER_BYTES = 1 << 10;

  /** Reading the headers of a smaller chunk costs more than fetching it. */
  private static final int SMALL_CHUNK = 64 << 10;

  private FirstPages() {}

  /** The whole length, if a header cannot be read. */
  static long length(ParquetFile file, Piece chunk, long values) {
    if (chunk.length() <= SMALL_CHUNK) {
      return chunk.length();
    }
    long length = 0;
    for (long found = 0; found < values && length < chunk.length(); ) {
      byte[] start = file.read(chunk.offset() + length, HEADER_BYTES);
      ByteArrayInputStream stream = new ByteArrayInputStream(start);
      PageHeader header;
      try {
        header = Util.readPageHeader(stream);
      } catch (IOException | RuntimeException longOrDamaged) {
        return chunk.length();
      }
      length += (long) start.length - stream.available() + header.getCompressed_page_size();
      if (header.isSetData_page_header()) {
        found += header.getData_page_header().getNum_values();
      } else if (header.isSetData_page_header_v2()) {
        found += header.getData_page_header_v2().getNum_values();
      }
    }
    return Math.min(length, chunk.length());
  }
}
