package dev.sluice.format.parquet;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.store.RangeCopier.Piece;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;

/**
 * Where a slice has the chunks of its file: one after another, behind its header.
 *
 * @param end where the last chunk ends
 */
record SliceLayout(List<Integer> leaves, Map<Chunk, Piece> pieces, long end) {
  /** A column chunk, by its place in the whole file. */
  record Chunk(int group, int leaf) {
    ColumnChunk in(FileMetaData metadata) {
      return metadata.getRow_groups().get(group).getColumns().get(leaf);
    }
  }

  static SliceLayout of(ParquetFile file, FileMetaData metadata, Extent extent) {
    return of(file, metadata, extent, (chunk, whole) -> whole);
  }

  /** The function says how much to take of a chunk, given its whole length. */
  static SliceLayout of(
      ParquetFile file, FileMetaData metadata, Extent extent, ToLongBiFunction<Chunk, Long> taken) {
    List<Integer> leaves =
        extent.columns().stream()
            .flatMapToInt(column -> file.footer().schema().columns().get(column).leaves())
            .boxed()
            .toList();
    Map<Chunk, Piece> pieces = new LinkedHashMap<>();
    long end = extent.header(0).remaining();
    for (int group : extent.groups()) {
      for (int leaf : leaves) {
        Chunk chunk = new Chunk(group, leaf);
        ColumnMetaData stored = checked(file, chunk.in(metadata));
        long length = taken.applyAsLong(chunk, stored.getTotal_compressed_size());
        pieces.put(chunk, new Piece(start(stored), length, end));
        end += length;
      }
    }
    return new SliceLayout(leaves, pieces, end);
  }

  /** Some writers give 0 for a dictionary that they do not have. */
  static boolean hasDictionary(ColumnMetaData chunk) {
    return chunk.getDictionary_page_offset() > 0
        && chunk.getDictionary_page_offset() < chunk.getData_page_offset();
  }

  private static long start(ColumnMetaData chunk) {
    return hasDictionary(chunk) ? chunk.getDictionary_page_offset() : chunk.getData_page_offset();
  }

  private static ColumnMetaData checked(ParquetFile file, ColumnChunk chunk) {
    if (chunk.isSetCrypto_metadata()
        || (chunk.isSetFile_path() && !chunk.getFile_path().isEmpty())) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "A column of %s is encrypted or kept in another file, which is not supported."
              .formatted(file.footer().file()));
    }
    ColumnMetaData stored = chunk.getMeta_data();
    if (stored == null
        || start(stored) < 0
        || stored.getTotal_compressed_size() < 0
        || stored.getTotal_compressed_size() > file.entry().size() - start(stored)) {
      throw Footer.damaged(file.footer().file(), null);
    }
    return stored;
  }
}
