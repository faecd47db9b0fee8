package dev.sluice.store;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The server's own files. A path counts as being where its symbolic links lead. */
public final class LocalStore implements WritableStore {
  private static final String ATTRIBUTES =
      "unix:size,ino,ctime,lastModifiedTime,isRegularFile,isSymbolicLink";

  private static final Duration FINE_TICK = Duration.ofMillis(11);

  /** Of a file system that keeps whole seconds. */
  private static final Duration COARSE_TICK = Duration.ofSeconds(2);

  private final List<Path> allowed;
  private final List<Path> forbidden;
  private final Path root;

  /** Works only under {@code allowed}, and there never under {@code forbidden}. */
  public LocalStore(List<Path> allowed, List<Path> forbidden) {
    this.allowed = allowed.stream().map(LocalStore::realPath).toList();
    this.forbidden = forbidden.stream().map(LocalStore::realPath).toList();
    this.root = Path.of("/");
  }

  private LocalStore(LocalStore whole, Path root) {
    this.allowed = whole.allowed;
    this.forbidden = whole.forbidden;
    this.root = root;
  }

  /** The store of one data source: no link leads out of its folder, which may itself be a link. */
  LocalStore within(String rootKey) {
    return new LocalStore(this, realPathOf(rootKey));
  }

  @Override
  public Optional<Entry> find(String key) {
    Path path = resolve(key);
    try {
      return entry(key, attributes(path));
    } catch (IOException e) {
      throw unreadable(key, e);
    }
  }

  @Override
  public Optional<List<Entry>> list(String folder, Selector selector) {
    // An export's marker may lie above the data source's folder.
    LocalStore markers = new LocalStore(this, Path.of("/"));
    return PendingMarker.listPublished(markers, folder, selector, all -> listAll(folder, all));
  }

  private Optional<List<Entry>> listAll(String folder, Selector selector) {
    if (!Files.isDirectory(resolve(folder))) {
      return Optional.empty();
    }
    List<Entry> files = new ArrayList<>();
    collect(folder, "", selector, files, Set.of());
    files.sort(Comparator.comparing(Entry::key));
    return Optional.of(files);
  }

  private void collect(
      String root, String relative, Selector selector, List<Entry> files, Set<Path> ancestors) {
    String folderKey = Keys.join(root, relative);
    Path folder = resolve(folderKey);
    Set<Path> lineage = new HashSet<>(ancestors);
    if (!lineage.add(folder)) {
      throw new SluiceException(
          ErrorCode.BAD_FILE,
          "%s is a link to a folder that contains it. Remove the link."
              .formatted(describe(folderKey)));
    }
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        String path = Keys.join(relative, child.getFileName().toString());
        if (Files.isDirectory(child)) {
          if (selector.enters(path)) {
            collect(root, path, selector, files, lineage);
          }
        } else if (selector.takes(path)) {
          String key = Keys.join(root, path);
          entry(key, attributes(Files.isSymbolicLink(child) ? resolve(key) : child))
              .ifPresent(files::add);
        }
      }
    } catch (IOException e) {
      throw unreadable(folderKey, e);
    }
  }

  @Override
  public void read(Entry entry, long offset, ByteBuffer target) {
    try (FileChannel file = FileChannel.open(resolve(entry.key()), LinkOption.NOFOLLOW_LINKS)) {
      file.position(offset);
      while (target.hasRemaining()) {
        if (file.read(target) < 0) {
          throw StoreErrors.changed(describe(entry.key()));
        }
      }
    } catch (NoSuchFileException e) {
      throw StoreErrors.changed(describe(entry.key()));
    } catch (IOException e) {
      throw unreadable(entry.key(), e);
    }
    verifyUnchanged(entry);
  }

  @Override
  public void verifyUnchanged(Entry entry) {
    if (!find(entry.key()).equals(Optional.of(entry))) {
      throw StoreErrors.changed(describe(entry.key()));
    }
  }

  @Override
  public Staged stage(String key, Path content) {
    return new LocalUpload(entryIn(key), content, failure -> unwritable(key, failure));
  }

  @Override
  public void delete(String key) {
    Path file = entryIn(key);
    try {
      if (!Files.isDirectory(file, LinkOption.NOFOLLOW_LINKS)) {
        Files.deleteIfExists(file);
      }
    } catch (IOException e) {
      throw unwritable(key, e);
    }
  }

  /** The name in its real folder. Writing never goes through a link that has the name itself. */
  private Path entryIn(String key) {
    resolve(key);
    return resolve(Keys.parent(key)).resolve(Keys.name(key));
  }

  @Override
  public void checkAccess(String key) {
    resolve(key);
  }

  @Override
  public String describe(String key) {
    return "file:///" + key;
  }

  @Override
  public String scope() {
    return "file";
  }

  /** The key's real path. A refusal does not tell whether anything is there. */
  public Path resolve(String key) {
    Path path = realPathOf(key);
    if (allowed.stream().noneMatch(path::startsWith)) {
      throw denied(key, "outside the folders that the server may use. Allow it with --allow-dir");
    }
    if (forbidden.stream().anyMatch(path::startsWith)) {
      throw denied(
          key, "inside the server's own data, cache or spill folder. Keep tables elsewhere");
    }
    if (!path.startsWith(root)) {
      throw denied(
          key, "outside its data source's folder. Give that place a data source of its own");
    }
    return path;
  }

  private Path realPathOf(String key) {
    try {
      return realPath(Path.of("/", key));
    } catch (InvalidPathException e) {
      throw new SluiceException(
          ErrorCode.SOURCE_UNAVAILABLE,
          "The server's locale cannot spell %s. Start the server in a UTF-8 locale, such as LC_ALL=C.UTF-8."
              .formatted(describe(key)));
    }
  }

  /** Follows links as far as the path exists. */
  private static Path realPath(Path path) {
    Path absolute = path.toAbsolutePath();
    try {
      return absolute.toRealPath();
    } catch (IOException e) {
      Path existing = requireNonNull(absolute.getRoot());
      for (Path name : absolute) {
        try {
          existing = existing.resolve(name).toRealPath();
        } catch (IOException missing) {
          existing = existing.resolve(name).normalize();
        }
      }
      return existing;
    }
  }

  /** Empty if the file is not there. */
  private static Map<String, Object> attributes(Path path) throws IOException {
    try {
      return Files.readAttributes(path, ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
    } catch (AccessDeniedException e) {
      throw e;
    } catch (FileSystemException e) {
      // A path that runs through a file has no exception of its own.
      if (e instanceof NoSuchFileException
          || !Files.isDirectory(requireNonNull(path.getParent()))) {
        return Map.of();
      }
      throw e;
    }
  }

  private Optional<Entry> entry(String key, Map<String, Object> attributes) {
    if (attributes.get("isSymbolicLink") instanceof Boolean link && link) {
      throw new SluiceException(
          ErrorCode.SOURCE_NOT_FOUND,
          "%s is a link to nothing. Restore its target or remove it.".formatted(describe(key)));
    }
    if (!(attributes.get("isRegularFile") instanceof Boolean regular && regular)) {
      return Optional.empty();
    }
    long size = (Long) requireNonNull(attributes.get("size"));
    FileTime changeTime = (FileTime) requireNonNull(attributes.get("ctime"));
    outlastTick(changeTime.toInstant());
    long changed = changeTime.to(TimeUnit.NANOSECONDS);
    long modified = ((FileTime) requireNonNull(attributes.get("lastModifiedTime"))).toMillis();
    return Optional.of(
        new Entry(key, size, size + ":" + attributes.get("ino") + ":" + changed, modified));
  }

  /**
   * A file system's clock ticks, and two writes in one tick leave the same change time. So a file
   * is not read under a version until no further write could keep that version.
   */
  private static void outlastTick(Instant changed) {
    Duration tick =
        changed.equals(changed.truncatedTo(ChronoUnit.SECONDS)) ? COARSE_TICK : FINE_TICK;
    Duration left = Duration.between(Instant.now(), changed.plus(tick));
    // A time far ahead comes from another machine's clock, which waiting would not reach.
    if (!left.isNegative() && left.compareTo(tick) <= 0) {
      Uninterruptibles.sleepUninterruptibly(left);
    }
  }

  private SluiceException denied(String key, String where) {
    return new SluiceException(
        ErrorCode.SOURCE_DENIED, "%s is, or links to a place, %s.".formatted(describe(key), where));
  }

  private SluiceException unwritable(String key, IOException cause) {
    return new SluiceException(
        cause instanceof AccessDeniedException
            ? ErrorCode.SOURCE_DENIED
            : ErrorCode.SOURCE_UNAVAILABLE,
        "Cannot write %s (%s). Check the folder's permissions and free space, and that no file has a folder's name."
            .formatted(describe(key), StoreErrors.reason(cause)),
        cause);
  }

  private SluiceException unreadable(String key, IOException cause) {
    return cause instanceof AccessDeniedException
        ? new SluiceException(
            ErrorCode.SOURCE_DENIED,
            "The server's user may not read %s. Check its permissions.".formatted(describe(key)))
        : new SluiceException(
            ErrorCode.SOURCE_UNAVAILABLE,
            "Cannot read %s: %s.".formatted(describe(key), StoreErrors.reason(cause)),
            cause);
  }
}
