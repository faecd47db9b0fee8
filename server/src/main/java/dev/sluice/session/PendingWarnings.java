package dev.sluice.session;

import dev.sluice.error.Warning;
import java.util.ArrayList;
import java.util.List;

/** The warnings that the client has not taken yet. Bounded, since a loop may print without end. */
final class PendingWarnings {
  private static final int MOST = 900;

  private final List<Warning> warnings = new ArrayList<>();
  private long leftOut;

  synchronized void add(Warning warning) {
    if (warnings.size() < MOST) {
      warnings.add(warning);
    } else {
      leftOut++;
    }
  }

  synchronized List<Warning> take() {
    if (leftOut > 0) {
      warnings.add(new Warning("01000", leftOut + " more messages and warnings are left out."));
    }
    List<Warning> taken = List.copyOf(warnings);
    warnings.clear();
    leftOut = 0;
    return taken;
  }
}
