package dev.sluice.cluster;

import static java.util.stream.Collectors.joining;

import dev.sluice.database.TrinoSql;
import dev.sluice.lake.ChosenFiles;
import dev.sluice.store.Keys;
import dev.sluice.store.StoreLocation;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The folder of a Hive table that holds some files.
 *
 * @param key in the gateway's store
 * @param url as Trino names it, without a closing slash
 * @param partitionKeys of the key=value folders below, from the outermost. Empty unless all the
 *     files lie under the same ones, in which case any subfolders need a catalog that recurses.
 */
record HiveFolder(String key, String url, List<String> partitionKeys) {
  private static final Pattern HADOOP_SCHEME = Pattern.compile("(?i)\\s*(wasbs?|abfss?):");

  /** Values that Hive reads as they are written: no escapes, and not its word for NULL. */
  private static final Pattern PLAIN_VALUE = Pattern.compile("[A-Za-z0-9][\\w.-]*");

  /**
   * The folder that the table's location names.
   *
   * @param writtenLocation the data source's, whose prefix says how the cluster reaches Azure
   * @param columnNames which no partition key may have
   */
  static HiveFolder of(ChosenFiles chosen, String writtenLocation, Set<String> columnNames) {
    boolean namesFile = chosen.files().get(0).entry().key().equals(chosen.base());
    String key = namesFile ? Keys.parent(chosen.base()) : chosen.base();
    HiveFolder flat =
        new HiveFolder(key, url(chosen.table().root().at(key), writtenLocation), List.of());
    List<List<String>> layouts = chosen.files().stream().map(flat::keysOf).distinct().toList();
    List<String> keys = layouts.get(0);
    boolean isPartitioned =
        layouts.size() == 1
            && Set.copyOf(keys).size() == keys.size()
            && keys.stream().allMatch(name -> name.matches("\\w+") && !columnNames.contains(name));
    return isPartitioned ? new HiveFolder(key, flat.url, keys) : flat;
  }

  /** What the column {@code $path} gives for the file. */
  String pathOf(ChosenFiles.File file) {
    return url + "/" + relative(file);
  }

  String relative(ChosenFiles.File file) {
    return file.entry().key().substring(key.isEmpty() ? 0 : key.length() + 1);
  }

  /** The levels of folders at which all these files have values that a filter can name. */
  List<Integer> plainLevels(List<ChosenFiles.File> files) {
    return IntStream.range(0, partitionKeys.size())
        .filter(
            level ->
                files.stream().allMatch(file -> PLAIN_VALUE.matcher(value(file, level)).matches()))
        .boxed()
        .toList();
  }

  /** Saves the cluster from listing the folders that hold none of the files. */
  String partitionFilter(List<ChosenFiles.File> files, int level) {
    return files.stream()
        .map(file -> TrinoSql.text(value(file, level)))
        .distinct()
        .collect(joining(", ", TrinoSql.name(partitionKeys.get(level)) + " IN (", ")"));
  }

  private String value(ChosenFiles.File file, int level) {
    String folder = foldersOf(file).get(level);
    return folder.substring(folder.indexOf('=') + 1);
  }

  /** Empty text for a folder that has no key. */
  private List<String> keysOf(ChosenFiles.File file) {
    return foldersOf(file).stream()
        .map(folder -> folder.substring(0, Math.max(0, folder.indexOf('='))))
        .map(name -> name.toLowerCase(Locale.ROOT))
        .toList();
  }

  private List<String> foldersOf(ChosenFiles.File file) {
    return Keys.segments(Keys.parent(relative(file)));
  }

  static String url(StoreLocation folder, String writtenLocation) {
    if (!(folder instanceof StoreLocation.Azure azure)) {
      return (folder instanceof StoreLocation.S3 ? "s3://" : "file:///") + folder.path();
    }
    Matcher written = HADOOP_SCHEME.matcher(writtenLocation);
    String scheme = written.lookingAt() ? written.group(1).toLowerCase(Locale.ROOT) : "abfss";
    String host =
        scheme.startsWith("abfs") ? azure.host().replace(".blob.", ".dfs.") : azure.host();
    int container = (azure.path() + "/").indexOf('/');
    return "%s://%s@%s%s"
        .formatted(
            scheme, azure.path().substring(0, container), host, azure.path().substring(container));
  }
}
