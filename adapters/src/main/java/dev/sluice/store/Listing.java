package dev.sluice.store;

import com.google.common.base.Strings;
import dev.sluice.store.BlobService.Address;
import dev.sluice.store.BlobService.Blob;
import dev.sluice.store.BlobService.Page;
import dev.sluice.store.ObjectStore.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One listing of a remote folder, in few requests.
 *
 * <p>A request lists either one folder, or every name with a prefix. Folder by folder pays where
 * the selector prunes; by prefix pays where it does not. So of many folders at one depth, the first
 * and the last are walked. If nothing inside them was pruned, the others are listed by prefixes
 * that no refused sibling shares.
 *
 * <p>Paths are counted from the root, and a folder's ends in a slash. The selector is only called
 * on the caller's thread.
 */
final class Listing {
  private static final int FEW_FOLDERS = 4;

  private final Requests requests;
  private final int pageSize;
  private final Address root;
  private final ObjectStore.Selector selector;
  private final Map<String, Boolean> entered = new HashMap<>();
  private final NavigableSet<String> refused = new TreeSet<>();
  private final List<Entry> files = new ArrayList<>();
  private boolean exists;

  Listing(Requests requests, int pageSize, Address root, ObjectStore.Selector selector) {
    this.requests = requests;
    this.pageSize = pageSize;
    this.root = root;
    this.selector = selector;
  }

  /** The selected files in key order, or empty if no name begins with the root. */
  Optional<List<Entry>> run() {
    walk(List.of(""));
    files.sort(Comparator.comparing(Entry::key));
    return exists ? Optional.of(files) : Optional.empty();
  }

  private void walk(List<String> folders) {
    List<String> subfolders = new ArrayList<>();
    for (Page page : fetch(folders, false)) {
      exists |= !page.blobs().isEmpty() || !page.folders().isEmpty();
      page.blobs().forEach(this::take);
      page.folders().stream().map(this::relative).filter(this::enters).forEach(subfolders::add);
    }
    if (subfolders.size() > FEW_FOLDERS) {
      sample(subfolders);
    } else if (!subfolders.isEmpty()) {
      walk(subfolders);
    }
  }

  private void sample(List<String> folders) {
    int refusedBefore = refused.size();
    walk(List.of(folders.get(0), folders.get(folders.size() - 1)));
    List<String> others = folders.subList(1, folders.size() - 1);
    if (refused.size() > refusedBefore) {
      walk(others);
    } else {
      sweep(others);
    }
  }

  /** Takes all that the selector wants under these folders, which lie at one depth. */
  private void sweep(List<String> folders) {
    Set<String> wanted = Set.copyOf(folders);
    for (Page page : fetch(folders.stream().map(this::widestPrefix).distinct().toList(), true)) {
      for (Blob blob : page.blobs()) {
        if (isReached(relative(blob.name()), wanted)) {
          take(blob);
        }
      }
    }
  }

  /** The shortest prefix of the folder that stays in its parent and takes in no refused folder. */
  private String widestPrefix(String folder) {
    int parent = folder.lastIndexOf('/', folder.length() - 2) + 1;
    int shared =
        Stream.of(refused.lower(folder), refused.higher(folder))
            .mapToInt(other -> other == null ? -1 : Strings.commonPrefix(folder, other).length())
            .max()
            .orElseThrow();
    return folder.substring(0, shared < parent ? parent : folder.offsetByCodePoints(shared, 1));
  }

  private boolean isReached(String file, Set<String> wanted) {
    boolean inside = false;
    for (int slash = file.indexOf('/'); slash >= 0; slash = file.indexOf('/', slash + 1)) {
      String folder = file.substring(0, slash + 1);
      if (inside && !enters(folder)) {
        return false;
      }
      inside |= wanted.contains(folder);
    }
    return inside;
  }

  private boolean enters(String folder) {
    boolean accepted =
        entered.computeIfAbsent(
            folder, path -> selector.enters(path.substring(0, path.length() - 1)));
    if (!accepted) {
      refused.add(folder);
    }
    return accepted;
  }

  private void take(Blob blob) {
    if (!blob.isFolder() && selector.takes(relative(blob.name()))) {
      files.add(RemoteStore.entry(root.container(), blob));
    }
  }

  private String relative(String name) {
    return name.substring(root.name().length());
  }

  private List<Page> fetch(List<String> prefixes, boolean recursive) {
    return Parallel.map(prefixes, requests.context(), prefix -> pages(prefix, recursive)).stream()
        .flatMap(List::stream)
        .toList();
  }

  private List<Page> pages(String prefix, boolean recursive) {
    Address address = new Address(root.container(), root.name() + prefix);
    List<Page> pages = new ArrayList<>();
    String from = null;
    do {
      Page page = page(address, recursive, from);
      pages.add(page);
      from = page.next();
    } while (!Strings.isNullOrEmpty(from));
    return pages;
  }

  private Page page(Address prefix, boolean recursive, @Nullable String from) {
    return requests.send(() -> requests.service().list(prefix, recursive, pageSize, from));
  }
}
