package dev.sluice.type;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.util.Locale;
import java.util.regex.Pattern;

/** How text compares. Every collation but the binary ones is also blind to trailing blanks. */
public record Collation(String name) {
  /** The default: UTF-8 bytes, with case, accents and trailing blanks all significant. */
  public static final Collation EXACT = new Collation("Latin1_General_100_BIN2_UTF8");

  public static final Collation CASE_BLIND = new Collation("SQL_Latin1_General_CP1_CI_AS");

  private static final Pattern KNOWN =
      Pattern.compile(
          "(SQL_)?Latin1_General(_100|_CP1)?_(BIN2?|C[IS]_A[IS](_KS)?(_WS)?(_SC)?)(_UTF8)?",
          Pattern.CASE_INSENSITIVE);

  /** The collation that a user named, or an error that says which exist. */
  public static Collation named(String name) {
    if (!KNOWN.matcher(name).matches()) {
      throw new SluiceException(
          ErrorCode.NOT_SUPPORTED,
          "Collation %s is not supported. Use a Latin1_General collation, such as %s or %s."
              .formatted(name, EXACT.name, CASE_BLIND.name));
    }
    return new Collation(name);
  }

  public boolean isExact() {
    return has("_BIN");
  }

  public boolean ignoresCase() {
    return has("_CI_");
  }

  public boolean ignoresAccents() {
    return has("_AI");
  }

  public boolean comparesLike(Collation other) {
    return isExact() == other.isExact()
        && ignoresCase() == other.ignoresCase()
        && ignoresAccents() == other.ignoresAccents();
  }

  private boolean has(String flag) {
    return name.toUpperCase(Locale.ROOT).contains(flag);
  }
}
