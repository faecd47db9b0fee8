package dev.sluice.accelerate.rewrite;

import java.util.function.Supplier;

/** Why a view cannot answer a block. Most attempts end in one, so it has no stack trace. */
final class Mismatch extends RuntimeException {
  /** How far the attempt came. The furthest gives the most useful reason. */
  enum Stage {
    GRAIN,
    TABLES,
    ROWS,
    COLUMNS
  }

  private final Stage stage;
  private final transient Supplier<String> reason;

  Mismatch(Stage stage, Supplier<String> reason) {
    super(null, null, false, false);
    this.stage = stage;
    this.reason = reason;
  }

  Mismatch orFurther(Mismatch other) {
    return other.stage.compareTo(stage) > 0 ? other : this;
  }

  String reason() {
    return reason.get();
  }
}
