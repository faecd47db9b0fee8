package dev.sluice.conformance.acceleration;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A folder of CSV, JSON or Parquet files. */
final class FileTable implements Table {
  private static final int MOST_FILES = 6;
  private static final int BAD_PERCENT = 8;

  private final Place place;
  private final Format format;
  private final Path scratch;
  private final Dice dice;
  private final Scripts scripts;
  private final Map<String, List<Row>> files = new TreeMap<>();
  private int rejectLimit;
  private int skippedRows;

  FileTable(Place place, Format format, Path scratch, Dice dice, Scripts scripts) {
    this.place = place;
    this.format = format;
    this.scratch = scratch;
    this.dice = dice;
    this.scripts = scripts;
  }

  @Override
  public void create(String name) throws IOException, SQLException {
    grow(name);
    scripts.run(
        """
        CREATE EXTERNAL FILE FORMAT %s WITH (FORMAT_TYPE = %s);
        CREATE EXTERNAL TABLE %s %s WITH (LOCATION = '%s', DATA_SOURCE = %s, FILE_FORMAT = %1$s)
        """
            .formatted(formatName(), format, name, Row.COLUMNS, format.extension, place.source()));
  }

  @Override
  public Stream<Row> rows() {
    return files.values().stream().flatMap(rows -> rows.stream().skip(skippedRows));
  }

  @Override
  public int rejectLimit() {
    return rejectLimit;
  }

  @Override
  public void grow(String name) throws IOException {
    add(0);
  }

  @Override
  public void change(String name) throws IOException, SQLException {
    int badPercent = format == Format.PARQUET ? 0 : BAD_PERCENT;
    int choice = dice.below(10);
    if (files.size() > MOST_FILES || (choice < 2 && files.size() > 1)) {
      String path = dice.pick(files.keySet());
      place.delete(path);
      files.remove(path);
    } else if (choice < 4) {
      add(badPercent);
    } else if (choice == 4 && format != Format.PARQUET) {
      rejectLimit = dice.below(4);
      scripts.run("ALTER EXTERNAL TABLE %s SET (REJECT_VALUE = %s)".formatted(name, rejectLimit));
    } else if (choice == 5 && format == Format.DELIMITEDTEXT) {
      skippedRows = 1 - skippedRows;
      scripts.run(
          "ALTER EXTERNAL FILE FORMAT %s SET (FORMAT_OPTIONS (FIRST_ROW = %s))"
              .formatted(formatName(), skippedRows + 1));
    } else {
      replace(dice.pick(files.keySet()), badPercent);
    }
  }

  /** Names come again, so a deleted file may return with other rows. */
  private void add(int badPercent) throws IOException {
    String part = dice.part();
    String path =
        Stream.iterate(0, number -> number + 1)
            .map(number -> "%s/part=%s/%s.%1$s".formatted(format.extension, part, number))
            .filter(free -> !files.containsKey(free))
            .findFirst()
            .orElseThrow();
    List<Row> rows = newRows(part, 2 + dice.below(3), badPercent);
    place.add(path, format.encode(rows, scratch));
    files.put(path, rows);
  }

  private void replace(String path, int badPercent) throws IOException {
    List<Row> old = files.get(path);
    List<Row> rows = newRows(old.get(0).part(), old.size(), badPercent);
    byte[] content = format.encode(rows, scratch);
    assertThat(content).hasSameSizeAs(format.encode(old, scratch));
    place.replace(path, content);
    files.put(path, rows);
  }

  private List<Row> newRows(String part, int count, int badPercent) {
    return Stream.generate(() -> new Row(dice.percent(badPercent) ? Row.BAD : dice.id(), part))
        .limit(count)
        .toList();
  }

  private String formatName() {
    return place.source() + "_" + format.extension;
  }
}
