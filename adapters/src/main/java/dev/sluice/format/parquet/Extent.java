package dev.sluice.format.parquet;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Sets;
import com.google.common.hash.Hashing;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * The row groups and top-level columns of a file that a slice holds. A slice begins with this, so
 * that the cache's folder is the only record of what was fetched.
 */
public record Extent(ImmutableSortedSet<Integer> groups, ImmutableSortedSet<Integer> columns) {
  static final int MAGIC = 0x50415231;

  public static Extent of(Iterable<Integer> groups, Iterable<Integer> columns) {
    return new Extent(ImmutableSortedSet.copyOf(groups), ImmutableSortedSet.copyOf(columns));
  }

  boolean covers(Extent other) {
    return groups.containsAll(other.groups) && columns.containsAll(other.columns);
  }

  boolean overlaps(Extent other) {
    return !Sets.intersection(groups, other.groups).isEmpty()
        && !Sets.intersection(columns, other.columns).isEmpty();
  }

  Extent withColumns(Set<Integer> more) {
    return of(groups, Sets.union(columns, more));
  }

  public long rowsIn(Footer footer) {
    List<RowGroup> all = footer.metadata().getRow_groups();
    return groups.stream().mapToLong(group -> all.get(group).getNum_rows()).sum();
  }

  /** The stored size of its column chunks. */
  public long bytesIn(Footer footer) {
    List<RowGroup> all = footer.metadata().getRow_groups();
    Set<String> names =
        columns.stream()
            .map(column -> footer.schema().columns().get(column).name())
            .collect(Collectors.toSet());
    return groups.stream()
        .flatMap(group -> all.get(group).getColumns().stream())
        .map(ColumnChunk::getMeta_data)
        .filter(chunk -> names.contains(chunk.getPath_in_schema().get(0)))
        .mapToLong(ColumnMetaData::getTotal_compressed_size)
        .sum();
  }

  /** Where the slice has the rows that are at these ascending positions in the whole file. */
  public long[] positionsOf(long[] rows, Footer footer) {
    List<RowGroup> all = footer.metadata().getRow_groups();
    LongStream.Builder moved = LongStream.builder();
    long end = 0;
    long leftOut = 0;
    int next = 0;
    for (int group = 0; group < all.size(); group++) {
      boolean held = groups.contains(group);
      end += all.get(group).getNum_rows();
      for (; next < rows.length && rows[next] < end; next++) {
        if (held) {
          moved.add(rows[next] - leftOut);
        }
      }
      leftOut += held ? 0 : all.get(group).getNum_rows();
    }
    return moved.build().toArray();
  }

  String label() {
    return Hashing.sha256().hashBytes(header(0).array()).toString();
  }

  /** The first bytes of a slice of this size: Parquet's magic word, then what no reader minds. */
  ByteBuffer header(long size) {
    ByteBuffer header =
        ByteBuffer.allocate(Long.BYTES + Integer.BYTES * (3 + groups.size() + columns.size()));
    header.putInt(MAGIC).putLong(size).putInt(groups.size());
    groups.forEach(header::putInt);
    header.putInt(columns.size());
    columns.forEach(header::putInt);
    return header.flip();
  }

  /** Empty if the slice is gone or cut short. */
  static Optional<Extent> read(Path slice) {
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(Files.newInputStream(slice)))) {
      return in.readInt() == MAGIC && in.readLong() == Files.size(slice)
          ? Optional.of(new Extent(numbers(in), numbers(in)))
          : Optional.empty();
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  private static ImmutableSortedSet<Integer> numbers(DataInputStream in) throws IOException {
    ImmutableSortedSet.Builder<Integer> numbers = ImmutableSortedSet.naturalOrder();
    for (int left = in.readInt(); left > 0; left--) {
      numbers.add(in.readInt());
    }
    return numbers.build();
  }
}
