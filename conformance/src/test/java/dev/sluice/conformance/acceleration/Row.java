package dev.sluice.conformance.acceleration;

import java.util.List;

/** A row of any table in the model. In files, the part is the name of a folder. */
record Row(int id, String part) {
  static final String COLUMNS = "(id bigint, part varchar(5))";
  static final List<String> PARTS = List.of("a", "b", "c");

  /** The id of a row whose text is not a number. */
  static final int BAD = -1;

  boolean isBad() {
    return id == BAD;
  }
}
