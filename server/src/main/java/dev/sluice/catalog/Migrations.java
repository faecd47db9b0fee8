package dev.sluice.catalog;

import com.google.common.collect.ImmutableList;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The steps from one format of the data folder to the next. A new folder takes them all. */
final class Migrations {
  /** The first leads from version 1 to version 2. A released step never changes. */
  private static final ImmutableList<List<String>> STEPS =
      ImmutableList.of(
          List.of(
              "CREATE SCHEMA views",
              "CREATE TABLE meta.view_builds"
                  + " (view_id INTEGER NOT NULL, build_id VARCHAR NOT NULL, description VARCHAR NOT NULL)",
              "CREATE TABLE meta.table_versions (table_id INTEGER NOT NULL, version VARCHAR NOT NULL)"));

  static final int LATEST_VERSION = STEPS.size() + 1;

  private Migrations() {}

  /** In the caller's transaction. */
  static void upgrade(Statement statement, int version) throws SQLException {
    if (version > LATEST_VERSION) {
      throw new SluiceException(
          ErrorCode.DATA_FOLDER,
          ("The data folder has format version %s, and this release reads up to version %s."
                  + " Start a newer release of Sluice, or use another folder.")
              .formatted(version, LATEST_VERSION));
    }
    for (int from = version; from < LATEST_VERSION; from++) {
      for (String step : STEPS.get(from - 1)) {
        statement.execute(step);
      }
      statement.execute("UPDATE meta.format SET version = " + (from + 1));
    }
  }
}
