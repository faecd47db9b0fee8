package dev.sluice.conformance.differential;

import static java.util.stream.Collectors.joining;

import dev.sluice.database.Product;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;

/**
 * Tables of one shape and of different sizes, so that either side of a join may be the small one.
 */
enum AwkwardTable {
  MANY(60),
  SEVERAL(20),
  FEW(5),
  VACANT(0);

  private final int rowCount;

  AwkwardTable(int rowCount) {
    this.rowCount = rowCount;
  }

  int rowCount() {
    return rowCount;
  }

  /** The bracketed column list of an external table. */
  static String declaredColumns() {
    return columns("NOT NULL", AwkwardColumn::type);
  }

  /** The statements that create and fill it. Backslashes in them are not escapes. */
  List<String> script(Product product, long seed) {
    List<String> script = new ArrayList<>();
    String key = product == Product.TRINO ? "" : "NOT NULL PRIMARY KEY";
    script.add("CREATE TABLE " + this + columns(key, column -> column.type(product)));
    Random random = new Random(seed + rowCount);
    List<List<String>> columns =
        Arrays.stream(AwkwardColumn.values()).map(column -> deal(column, product, random)).toList();
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < rowCount; row++) {
      int index = row;
      String values = columns.stream().map(column -> column.get(index)).collect(joining(", "));
      rows.add("(%s, %s)".formatted(row + 1, values));
    }
    if (!rows.isEmpty()) {
      script.add("INSERT INTO %s VALUES %s".formatted(this, String.join(", ", rows)));
    }
    return script;
  }

  /** Whole shuffled decks, so that the largest table has every sample and some NULLs. */
  private List<String> deal(AwkwardColumn column, Product product, Random random) {
    List<String> deck =
        new ArrayList<>(
            column.samples().stream().map(sample -> column.inserted(sample, product)).toList());
    deck.addAll(Collections.nCopies(1 + deck.size() / 8, "NULL"));
    List<String> dealt = new ArrayList<>();
    while (dealt.size() < rowCount) {
      Collections.shuffle(deck, random);
      dealt.addAll(deck);
    }
    return dealt;
  }

  private static String columns(String keyConstraint, Function<AwkwardColumn, String> type) {
    return Arrays.stream(AwkwardColumn.values())
        .map(column -> column + " " + type.apply(column))
        .collect(joining(", ", " (id int " + keyConstraint + ", ", ")"));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
