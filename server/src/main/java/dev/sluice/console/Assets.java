package dev.sluice.console;

import com.google.common.io.Resources;
import dev.sluice.protocol.HttpReply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpStatus;

/** The page's files, from the server's jar. */
final class Assets {
  private static final Pattern FILE =
      Pattern.compile("/(?:editor/)?[a-z][a-z_-]*\\.(html|css|js|svg)");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");

  private Assets() {}

  static HttpReply get(String path) {
    Matcher file = FILE.matcher(path.equals("/") ? "/index.html" : path);
    URL resource = file.matches() ? Assets.class.getResource("page" + file.group()) : null;
    if (resource == null) {
      return HttpReply.text(HttpStatus.NOT_FOUND_404, "The console has no such file.");
    }
    try {
      return new HttpReply(
          HttpStatus.OK_200,
          TYPES.get(file.group(1)) + "; charset=utf-8",
          ByteBuffer.wrap(Resources.toByteArray(resource)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
