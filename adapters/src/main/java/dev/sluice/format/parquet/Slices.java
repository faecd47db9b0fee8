package dev.sluice.format.parquet;

import dev.sluice.scan.ScanContext;
import dev.sluice.store.FileCache;
import dev.sluice.store.Parallel;
import dev.sluice.store.RangeCopier;
import dev.sluice.store.RangeCopier.Piece;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;

/**
 * Makes local Parquet files of some row groups and columns of a stored one. Chunks are copied as
 * they are: from the file's cached slices where one has them, and else from the store.
 */
public final class Slices {
  private static final String PREVIEW = "top";

  /** These left a dictionary's header out of its chunk's length (PARQUET-816). */
  private static final Pattern MISSTATES_LENGTHS =
      Pattern.compile("parquet-mr($| version 1\\.([01]\\.|2\\.[0-8]\\b))");

  private final ParquetFile file;
  private final FileCache cache;
  private final ScanContext context;

  /**
   * A local file, which stays until its lease is closed.
   *
   * @param extent at least what was asked for; empty if it is the whole file
   */
  public record Slice(FileCache.Lease lease, Optional<Extent> extent) {}

  private record Cached(Extent extent, Path path) {}

  public Slices(ParquetFile file, FileCache cache, ScanContext context) {
    this.file = file;
    this.cache = cache;
    this.context = context;
  }

  /** Of the last row group, no more than the first {@code lastRows} rows are wanted. */
  public Slice get(Extent wanted, long lastRows) {
    if (file.isReadWhole(wanted.columns())
        || MISSTATES_LENGTHS.matcher(file.footer().writer()).lookingAt()) {
      return new Slice(cache.lease(file.store(), file.entry(), context), Optional.empty());
    }
    List<Cached> cached = cached();
    Optional<Extent> covering =
        cached.stream()
            .map(Cached::extent)
            .filter(extent -> extent.covers(wanted))
            .min(Comparator.comparingInt(extent -> extent.groups().size()));
    if (covering.isEmpty() && lastRows < Long.MAX_VALUE) {
      return lease(
          PREVIEW + lastRows + "of" + wanted.label(),
          wanted,
          (target, copier) -> writePreview(wanted, lastRows, cached, target, copier));
    }
    Extent extent = covering.orElseGet(() -> grown(wanted, cached));
    Slice slice =
        lease(
            extent.label(),
            extent,
            (target, copier) -> {
              FileMetaData metadata = file.footer().metadata();
              write(
                  metadata, extent, SliceLayout.of(file, metadata, extent), cached, target, copier);
            });
    cached.stream()
        .map(Cached::extent)
        .filter(older -> !older.equals(extent) && extent.covers(older))
        .forEach(older -> cache.dropExtract(file.store(), file.entry(), older.label()));
    return slice;
  }

  private Slice lease(String label, Extent extent, FileCache.Content content) {
    return new Slice(
        cache.leaseExtract(file.store(), file.entry(), label, content, context),
        Optional.of(extent));
  }

  private List<Cached> cached() {
    List<Cached> slices = new ArrayList<>();
    cache
        .extracts(file.store(), file.entry())
        .forEach(
            (label, path) -> {
              Optional<Extent> extent = Extent.read(path);
              if (extent.isEmpty()) {
                cache.dropExtract(file.store(), file.entry(), label);
              } else if (label.equals(extent.get().label())) {
                slices.add(new Cached(extent.get(), path));
              }
            });
    return slices;
  }

  /** With the columns of the slices of the same row groups, so that it can replace those. */
  private static Extent grown(Extent wanted, List<Cached> cached) {
    return wanted.withColumns(
        cached.stream()
            .map(Cached::extent)
            .filter(extent -> extent.groups().equals(wanted.groups()))
            .flatMap(extent -> extent.columns().stream())
            .collect(Collectors.toSet()));
  }

  /**
   * Cuts the last row group short. A chunk with lists stays whole, as its pages count no rows. The
   * last page may hold more values than the footer says, which the engine allows.
   */
  private void writePreview(
      Extent extent, long lastRows, List<Cached> cached, FileChannel target, RangeCopier copier)
      throws IOException {
    FileMetaData metadata = file.footer().metadata();
    int last = extent.groups().last();
    Set<Integer> flat =
        extent.columns().stream()
            .map(file.footer().schema().columns()::get)
            .filter(column -> column.tree().noneMatch(ParquetColumn::isRepeated))
            .flatMap(column -> column.leaves().boxed())
            .collect(Collectors.toSet());
    List<Map.Entry<SliceLayout.Chunk, Piece>> cut =
        SliceLayout.of(file, metadata, extent).pieces().entrySet().stream()
            .filter(chunk -> chunk.getKey().group() == last && flat.contains(chunk.getKey().leaf()))
            .toList();
    Map<SliceLayout.Chunk, Long> lengths = new HashMap<>();
    Parallel.map(
            cut,
            context,
            chunk -> Map.entry(chunk.getKey(), FirstPages.length(file, chunk.getValue(), lastRows)))
        .forEach(length -> lengths.put(length.getKey(), length.getValue()));
    RowGroup group = metadata.getRow_groups().get(last);
    group.setNum_rows(Math.min(lastRows, group.getNum_rows()));
    for (SliceLayout.Chunk chunk : lengths.keySet()) {
      // The whole chunk's count of NULLs could equal these rows', and say that all are NULL.
      chunk.in(metadata).getMeta_data().setNum_values(group.getNum_rows()).unsetStatistics();
    }
    SliceLayout layout = SliceLayout.of(file, metadata, extent, lengths::getOrDefault);
    write(metadata, extent, layout, cached, target, copier);
  }

  private void write(
      FileMetaData metadata,
      Extent extent,
      SliceLayout layout,
      List<Cached> cached,
      FileChannel target,
      RangeCopier copier)
      throws IOException {
    ByteBuffer footer = SliceFooter.of(file, metadata, extent, layout);
    RangeCopier.write(target, 0, extent.header(layout.end() + footer.remaining()));
    RangeCopier.write(target, layout.end(), footer);
    Map<SliceLayout.Chunk, Piece> missing = new LinkedHashMap<>(layout.pieces());
    for (Cached slice : cached) {
      if (!missing.isEmpty() && slice.extent().overlaps(extent)) {
        reuse(slice.path(), SliceLayout.of(file, metadata, slice.extent()), missing, target);
      }
    }
    copier.copy(file.store(), file.entry(), List.copyOf(missing.values()), target, context);
  }

  /** Copies the missing chunks that a cached slice has, and strikes them off. */
  private void reuse(
      Path slice, SliceLayout layout, Map<SliceLayout.Chunk, Piece> missing, FileChannel target)
      throws IOException {
    try (FileChannel source = FileChannel.open(slice)) {
      for (Map.Entry<SliceLayout.Chunk, Piece> held : layout.pieces().entrySet()) {
        context.checkCancelled();
        Piece piece = missing.get(held.getKey());
        if (piece != null && transfer(source, held.getValue().target(), piece, target)) {
          missing.remove(held.getKey());
        }
      }
    } catch (NoSuchFileException evictedMeanwhile) {
      // Its chunks stay missing, and come from the store.
    }
  }

  private static boolean transfer(FileChannel source, long from, Piece piece, FileChannel target)
      throws IOException {
    target.position(piece.target());
    long done = 0;
    for (long step = 1; step > 0 && done < piece.length(); done += step) {
      step = source.transferTo(from + done, piece.length() - done, target);
    }
    return done == piece.length();
  }
}
