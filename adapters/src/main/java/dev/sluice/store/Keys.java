package dev.sluice.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import java.net.URLDecoder;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Keys name files and folders in a store: segments joined by slashes, with none at either end. */
public final class Keys {
  private static final Pattern ESCAPES = Pattern.compile("(?:%\\p{XDigit}{2})++");

  private Keys() {}

  /** The key for a path that a user wrote, which may not climb out of where it starts. */
  public static String normalize(String path) {
    List<String> segments = segments(path);
    if (segments.contains("..") || path.indexOf('\0') >= 0) {
      throw new SluiceException(
          ErrorCode.INVALID_OPTION,
          "LOCATION must not contain '..' or a null character. Name the folder directly.");
    }
    return segments.stream().filter(name -> !name.equals(".")).collect(Collectors.joining("/"));
  }

  public static List<String> segments(String key) {
    return Splitter.on('/').omitEmptyStrings().splitToList(key);
  }

  public static String join(String parent, String child) {
    return parent.isEmpty() || child.isEmpty() ? parent + child : parent + "/" + child;
  }

  /** The last segment. */
  public static String name(String key) {
    return key.substring(key.lastIndexOf('/') + 1);
  }

  public static String parent(String key) {
    return key.substring(0, Math.max(0, key.lastIndexOf('/')));
  }

  /** Decodes escapes such as %20, and leaves any other percent sign alone. */
  public static String unescape(String text) {
    return ESCAPES
        .matcher(text)
        .replaceAll(run -> Matcher.quoteReplacement(URLDecoder.decode(run.group(), UTF_8)));
  }
}
