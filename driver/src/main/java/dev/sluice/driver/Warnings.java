package dev.sluice.driver;

import java.sql.SQLWarning;
import org.jspecify.annotations.Nullable;

/** A chain of warnings, bounded because a long-lived object may never be asked for them. */
final class Warnings {
  private static final int MAX_COUNT = 1000;

  private @Nullable SQLWarning first;
  private int count;

  synchronized void add(SQLWarning warning) {
    if (first == null) {
      first = warning;
    } else if (count < MAX_COUNT) {
      first.setNextWarning(warning);
    } else if (count == MAX_COUNT) {
      first.setNextWarning(new SQLWarning("Further warnings are left out.", "01000"));
    } else {
      return;
    }
    count++;
  }

  synchronized @Nullable SQLWarning first() {
    return first;
  }

  synchronized void clear() {
    first = null;
    count = 0;
  }
}
