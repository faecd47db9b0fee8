package dev.sluice.lake;

import dev.sluice.scan.ScanContext;
import dev.sluice.store.Keys;
import dev.sluice.store.ObjectStore;
import java.util.BitSet;
import java.util.List;

/**
 * Which files under a folder a location selects.
 *
 * <p>A path is matched a folder at a time, keeping the set of positions in the pattern that it may
 * have reached. The position past the last segment means "inside a selected folder".
 */
final class LocationPattern implements ObjectStore.Selector {
  static final String ANY_DEPTH = "**";

  private final List<String> segments;
  private final boolean recursive;
  private final boolean endsInSlash;
  private final ScanContext context;

  /**
   * @param segments the location from its first wildcard on; empty for a plain folder
   * @param recursive whether every subfolder of a selected folder is read
   */
  LocationPattern(
      List<String> segments, boolean recursive, boolean endsInSlash, ScanContext context) {
    this.context = context;
    this.segments = segments;
    this.recursive = recursive;
    this.endsInSlash = endsInSlash;
  }

  @Override
  public boolean enters(String folder) {
    return !positionsAfter(Keys.segments(folder)).isEmpty();
  }

  @Override
  public boolean takes(String file) {
    List<String> names = Keys.segments(file);
    String name = names.get(names.size() - 1);
    BitSet positions = positionsAfter(names.subList(0, names.size() - 1));
    int end = segments.size();
    return (positions.get(end) && !isHidden(name))
        || (end > 0
            && !endsInSlash
            && positions.get(end - 1)
            && matches(segments.get(end - 1), name, isHidden(name)));
  }

  private BitSet positionsAfter(List<String> folders) {
    // A long listing passes through here for every name.
    context.checkCancelled();
    BitSet positions = new BitSet();
    reach(positions, 0);
    for (String folder : folders) {
      positions = step(positions, folder);
    }
    return positions;
  }

  private BitSet step(BitSet positions, String folder) {
    boolean partition = Partitions.isPartitionFolder(folder);
    // A partition key may begin with an underscore, like any column's name.
    boolean hidden = isHidden(folder) && !(partition && folder.startsWith("_"));
    boolean readAnyway = recursive || partition;
    BitSet next = new BitSet();
    for (int at = positions.nextSetBit(0); at >= 0; at = positions.nextSetBit(at + 1)) {
      if (at == segments.size() || segments.get(at).equals(ANY_DEPTH)) {
        if (!hidden && (at < segments.size() || readAnyway)) {
          reach(next, at);
        }
      } else if (matches(segments.get(at), folder, hidden)) {
        // As the last segment, a wildcard means files.
        if (at + 1 < segments.size()
            || endsInSlash
            || readAnyway
            || !segments.get(at).contains("*")) {
          reach(next, at + 1);
        }
      }
    }
    return next;
  }

  private void reach(BitSet positions, int position) {
    int last = position;
    while (last < segments.size() && segments.get(last).equals(ANY_DEPTH)) {
      last++;
    }
    positions.set(position, last + 1);
  }

  private static boolean isHidden(String name) {
    return name.startsWith("_") || name.startsWith(".");
  }

  /** A hidden name matches only a segment that spells out its first character. */
  private static boolean matches(String segment, String name, boolean hidden) {
    return segment.contains("*")
        ? (!hidden || isHidden(segment)) && Wildcards.inName(segment, name).isPresent()
        : segment.equals(name);
  }
}
