package dev.sluice.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.util.concurrent.Uninterruptibles;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.sluice.database.TrinoSql;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.lake.ChosenFiles;
import dev.sluice.scan.ScanContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.regex.Pattern;

/**
 * An external Hive table over one table's folder. It only ever gains partitions, and its name is
 * never used again, so that no query can meet it half made and take that for missing rows.
 */
final class Registration {
  static final Pattern NAME = Pattern.compile("t\\d+_[0-9a-f]{8}");

  private static final int MOST_FILES_REMEMBERED = 100_000;
  private static final Duration CANCEL_CHECK = Duration.ofMillis(50);

  /** Runs a statement in the cluster, and gives the first column of its rows. */
  interface Statements {
    @CanIgnoreReturnValue
    List<String> run(String sql);
  }

  private final String schema;
  private final String name;
  private final Cache<HashCode, Boolean> seenFiles =
      CacheBuilder.newBuilder().maximumSize(MOST_FILES_REMEMBERED).build();
  private final Lock schemaLock;
  private final Lock preparing = new ReentrantLock();
  private volatile boolean exists;
  private volatile boolean retired;

  Registration(String schema, int tableId, Lock schemaLock) {
    this.schemaLock = schemaLock;
    this.schema = schema;
    this.name = "t" + tableId + "_" + UUID.randomUUID().toString().substring(0, 8);
  }

  String name() {
    return name;
  }

  String qualifiedName() {
    return schema + "." + name;
  }

  boolean exists() {
    return exists;
  }

  /** Call before it is dropped. What was read from it meanwhile must not be used. */
  void retire() {
    retired = true;
  }

  boolean isRetired() {
    return retired;
  }

  /**
   * Makes sure that the cluster finds each chosen file, with the size and the rows that it has
   * here. A catalog passes over subfolders and hidden names without a word.
   */
  void prepare(ClusterTable table, Statements cluster, ScanContext context) {
    if (unseen(table).isEmpty()) {
      return;
    }
    holding(
        preparing,
        context,
        () -> {
          if (!exists) {
            holding(schemaLock, context, () -> create(table, cluster));
          }
          requireSeen(table, cluster);
        });
  }

  private void create(ClusterTable table, Statements cluster) {
    try {
      cluster.run("CREATE SCHEMA IF NOT EXISTS " + schema);
    } catch (SluiceException e) {
      // Trino looks first and creates second, so another table's statement can come between.
      if (!e.problem().contains("already exists")) {
        throw e;
      }
    }
    cluster.run("CREATE TABLE IF NOT EXISTS " + qualifiedName() + " " + table.definition());
    exists = true;
  }

  private void requireSeen(ClusterTable table, Statements cluster) {
    List<ChosenFiles.File> missing = lookFor(unseen(table), table, cluster);
    if (!missing.isEmpty() && !table.folder().partitionKeys().isEmpty()) {
      cluster.run(
          "CALL system.sync_partition_metadata(%s, %s, 'ADD', false)"
              .formatted(TrinoSql.text(schema), TrinoSql.text(name)));
      missing = lookFor(missing, table, cluster);
    }
    if (!missing.isEmpty()) {
      throw notSeen(table.folder(), missing.get(0));
    }
  }

  private static void holding(Lock lock, ScanContext context, Runnable step) {
    while (!Uninterruptibles.tryLockUninterruptibly(lock, CANCEL_CHECK)) {
      context.checkCancelled();
    }
    try {
      step.run();
    } finally {
      lock.unlock();
    }
  }

  /** Gives the files that the cluster lacks. */
  private List<ChosenFiles.File> lookFor(
      List<ChosenFiles.File> sought, ClusterTable table, Statements cluster) {
    if (sought.isEmpty()) {
      return sought;
    }
    Set<String> found =
        Set.copyOf(
            cluster.run(
                """
                SELECT concat_ws(' ', CAST(count(*) AS varchar), CAST("$file_size" AS varchar), "$path") \
                FROM %s WHERE %s GROUP BY "$path", "$file_size"\
                """
                    .formatted(qualifiedName(), table.filter(sought))));
    List<ChosenFiles.File> missing = new ArrayList<>();
    for (ChosenFiles.File file : sought) {
      String path = table.folder().pathOf(file);
      if (found.contains(file.footer().rows() + " " + file.entry().size() + " " + path)) {
        seenFiles.put(digest(table, file), true);
      } else {
        missing.add(file);
      }
    }
    return missing;
  }

  private List<ChosenFiles.File> unseen(ClusterTable table) {
    return table.chosen().files().stream()
        .filter(file -> seenFiles.getIfPresent(digest(table, file)) == null)
        .toList();
  }

  private static HashCode digest(ClusterTable table, ChosenFiles.File file) {
    return Hashing.sha256().hashString(table.identityOf(file), UTF_8);
  }

  private static ClusterFailure notSeen(HiveFolder folder, ChosenFiles.File file) {
    boolean isNested = folder.partitionKeys().isEmpty() && folder.relative(file).contains("/");
    return new ClusterFailure(
        ClusterFailure.Kind.FILES_UNSEEN,
        new SluiceException(
            ErrorCode.SOURCE_NOT_FOUND,
            "It does not find %s as the gateway does. %s"
                .formatted(
                    folder.pathOf(file),
                    isNested
                        ? "Give its catalog hive.recursive-directories=true."
                        : "Check that its catalog reads the same storage, and caches no listings.")));
  }
}
