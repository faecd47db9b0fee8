package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cache's files, least recently used first. The folder is the only record, so anything in it
 * may be deleted at any time. Files with other names than ours are left alone.
 */
final class CacheFolder {
  private static final Logger LOG = LoggerFactory.getLogger(CacheFolder.class);
  private static final Pattern OURS = Pattern.compile("[0-9a-f]{64}(_\\w+|.*\\.part)?");
  static final String PARTIAL = ".part";

  /** Stands between a file's name and the label of an extract of it. */
  static final String EXTRACT = "_";

  private final Path folder;
  private final long capacity;
  private final Predicate<String> inUse;
  private final Map<String, Long> sizes = new LinkedHashMap<>(16, 0.75f, true);
  private final NavigableSet<String> names = new TreeSet<>();
  private long used;

  CacheFolder(Path folder, long capacity, Predicate<String> inUse) throws IOException {
    this.folder = folder;
    this.capacity = capacity;
    this.inUse = inUse;
    for (Path file : filesIn(folder)) {
      String name = file.getFileName().toString();
      if (name.endsWith(PARTIAL)) {
        delete(file);
      } else {
        add(name, file.toFile().length());
      }
    }
    makeRoom(0);
  }

  long capacity() {
    return capacity;
  }

  /** The file, if all of it is there. */
  synchronized Optional<Path> find(String name, LongPredicate isWhole) {
    Path file = folder.resolve(name);
    Long size = sizes.get(name);
    return size != null && file.toFile().length() == size && isWhole.test(size)
        ? Optional.of(file)
        : Optional.empty();
  }

  /** The files whose names begin so, by the rest of their names. */
  synchronized Map<String, Path> withPrefix(String prefix) {
    return names.subSet(prefix, prefix + Character.MAX_VALUE).stream()
        .collect(Collectors.toMap(name -> name.substring(prefix.length()), folder::resolve));
  }

  /** Deletes a file, unless it is in use. */
  synchronized void drop(String name) {
    if (!inUse.test(name) && names.remove(name)) {
      delete(folder.resolve(name));
      used -= requireNonNull(sizes.remove(name));
    }
  }

  /** Keeps a whole file if there is room. The cache only saves time, so failing to is no error. */
  @CanIgnoreReturnValue
  boolean offer(String name, Path source, long size) {
    if (!reserve(name, size)) {
      return false;
    }
    Path partial = folder.resolve(name + "-" + UUID.randomUUID() + PARTIAL);
    try {
      createPrivate(folder);
      if (!link(partial, source)) {
        Files.copy(source, partial);
      }
      // Otherwise a power cut could leave the right length and the wrong bytes.
      try (FileChannel file = FileChannel.open(partial, StandardOpenOption.WRITE)) {
        file.force(false);
      }
      Files.move(partial, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      return true;
    } catch (IOException e) {
      LOG.warn("Could not add a file to the cache: {}", e.toString());
      return false;
    } finally {
      delete(partial);
    }
  }

  private synchronized boolean reserve(String name, long size) {
    boolean fits = sizes.containsKey(name) || (size <= capacity && makeRoom(size));
    if (fits) {
      add(name, size);
    }
    return fits;
  }

  private void add(String name, long size) {
    names.add(name);
    used += size - Objects.requireNonNullElse(sizes.put(name, size), 0L);
  }

  private boolean makeRoom(long size) {
    Iterator<Map.Entry<String, Long>> oldestFirst = sizes.entrySet().iterator();
    while (used + size > capacity && oldestFirst.hasNext()) {
      Map.Entry<String, Long> file = oldestFirst.next();
      if (!inUse.test(file.getKey())) {
        delete(folder.resolve(file.getKey()));
        used -= file.getValue();
        names.remove(file.getKey());
        oldestFirst.remove();
      }
    }
    return used + size <= capacity;
  }

  /** The files that we put in a folder, oldest first. */
  static List<Path> filesIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> OURS.matcher(file.getFileName().toString()).matches())
          .map(file -> Map.entry(file, file.toFile().lastModified()))
          .sorted(Map.Entry.comparingByValue())
          .map(Map.Entry::getKey)
          .toList();
    }
  }

  static void createPrivate(Path folder) throws IOException {
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
  }

  /** Makes a hard link, which cannot cross file systems. */
  static boolean link(Path link, Path existing) {
    try {
      Files.createLink(link, existing);
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  static void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException e) {
      LOG.warn("Could not delete a downloaded file: {}", e.toString());
    }
  }
}
