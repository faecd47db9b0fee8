package dev.sluice.format.parquet;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Type;

/**
 * The top-level columns of a valid file that the engine would read wrongly, or not at all.
 *
 * @param misleading their statistics were found by a wrong order, and the engine would believe them
 * @param undecodable they have an encoding that the engine lacks
 * @param refused they have a map without values, for which the engine refuses the whole file
 */
public record Hindrances(Set<Integer> misleading, Set<Integer> undecodable, Set<Integer> refused) {
  static Hindrances of(FileMetaData metadata, ParquetSchema schema) {
    Set<Integer> misleading = new HashSet<>();
    Set<Integer> undecodable = new HashSet<>();
    Set<Integer> refused = new HashSet<>();
    for (int position = 0; position < schema.columns().size(); position++) {
      ParquetColumn column = schema.columns().get(position);
      if (column.tree().anyMatch(Hindrances::isMapWithoutValues)) {
        refused.add(position);
      }
      for (ParquetColumn leaf : column.leafFields().toList()) {
        for (RowGroup group : metadata.getRow_groups()) {
          ColumnMetaData chunk = group.getColumns().get(leaf.firstLeaf()).getMeta_data();
          if (chunk != null && ChunkStatistics.misleads(metadata, leaf, chunk.getStatistics())) {
            misleading.add(position);
          }
          if (chunk != null && lacksEncoding(leaf, chunk.getEncodings())) {
            undecodable.add(position);
          }
        }
      }
    }
    return new Hindrances(Set.copyOf(misleading), Set.copyOf(undecodable), Set.copyOf(refused));
  }

  private static boolean isMapWithoutValues(ParquetColumn field) {
    return field.isMap() && field.fields().stream().anyMatch(pair -> pair.fields().size() == 1);
  }

  /** Writers name BIT_PACKED for levels that a column does not have, too. */
  private static boolean lacksEncoding(ParquetColumn leaf, List<Encoding> encodings) {
    boolean hasLevels = leaf.element().getRepetition_type() != FieldRepetitionType.REQUIRED;
    return (leaf.element().getType() == Type.FIXED_LEN_BYTE_ARRAY
            && encodings.contains(Encoding.BYTE_STREAM_SPLIT))
        || (hasLevels
            && encodings.contains(Encoding.BIT_PACKED)
            && !encodings.contains(Encoding.RLE));
  }
}
