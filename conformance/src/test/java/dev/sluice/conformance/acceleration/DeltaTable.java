package dev.sluice.conformance.acceleration;

import dev.sluice.testing.DeltaFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A Delta table, which is written in a scratch folder and copied to its place commit by commit. */
final class DeltaTable implements Table {
  /** Then the table moves to a new folder, since a long log makes each step slow. */
  private static final int MOST_COMMITS = 12;

  private final Place place;
  private final Path scratch;
  private final Dice dice;
  private final Scripts scripts;
  private final Map<String, List<Row>> files = new LinkedHashMap<>();
  private DeltaFixture log;
  private int generation;
  private int commits;

  DeltaTable(Place place, Path scratch, Dice dice, Scripts scripts) {
    this.place = place;
    this.scratch = scratch.resolve(place.source());
    this.dice = dice;
    this.scripts = scripts;
  }

  @Override
  public void create(String name) throws IOException, SQLException {
    startAnew(name);
    scripts.run(
        "CREATE EXTERNAL TABLE %s %s WITH (LOCATION = '%s', DATA_SOURCE = %s, FILE_FORMAT = delta)"
            .formatted(name, Row.COLUMNS, folder(), place.source()));
  }

  @Override
  public Stream<Row> rows() {
    return files.values().stream().flatMap(List::stream);
  }

  @Override
  public void grow(String name) throws IOException {
    String part = dice.part();
    List<Row> rows = List.of(new Row(dice.id(), part), new Row(dice.id(), part));
    String path = log.append(part, rows.stream().mapToLong(Row::id).toArray());
    files.put(path, rows);
    copy(path);
    copyCommit();
  }

  @Override
  public void change(String name) throws IOException, SQLException {
    if (commits > MOST_COMMITS) {
      startAnew(name);
      scripts.run("ALTER EXTERNAL TABLE %s SET (LOCATION = '%s')".formatted(name, folder()));
    } else if (files.isEmpty() || dice.percent(55)) {
      grow(name);
    } else {
      String path = dice.pick(files.keySet());
      log.remove(path);
      files.remove(path);
      copyCommit();
    }
  }

  private void startAnew(String name) throws IOException {
    generation++;
    commits = 0;
    files.clear();
    log = DeltaFixture.create(scratch.resolve(folder()));
    copyCommit();
    grow(name);
  }

  private void copyCommit() throws IOException {
    copy(String.format(Locale.ROOT, "_delta_log/%020d.json", commits++));
  }

  private void copy(String path) throws IOException {
    String key = folder() + "/" + path;
    place.add(key, Files.readAllBytes(scratch.resolve(key)));
  }

  private String folder() {
    return "delta" + generation;
  }
}
