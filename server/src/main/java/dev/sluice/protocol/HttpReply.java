package dev.sluice.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Map;

/** What a protocol or a site answers. */
public record HttpReply(
    int status, String contentType, ByteBuffer body, Map<String, String> headers) {
  public HttpReply(int status, String contentType, ByteBuffer body) {
    this(status, contentType, body, Map.of());
  }

  public static HttpReply text(int status, String message) {
    return new HttpReply(status, "text/plain; charset=utf-8", UTF_8.encode(message + "\n"));
  }

  public HttpReply withHeaders(Map<String, String> newHeaders) {
    return new HttpReply(status, contentType, body, newHeaders);
  }
}
