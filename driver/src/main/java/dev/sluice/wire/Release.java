package dev.sluice.wire;

import java.util.Locale;
import java.util.ResourceBundle;

/** The product's version, which the build writes into a resource. */
public final class Release {
  /** Such as {@code 1.2.0}. */
  public static final String VERSION =
      ResourceBundle.getBundle("dev.sluice.wire.build", Locale.ROOT).getString("version");

  private Release() {}

  public static int major(String version) {
    return Integer.parseInt(version.split("\\.", -1)[0]);
  }

  public static int minor(String version) {
    return Integer.parseInt(version.split("\\.", -1)[1]);
  }
}
