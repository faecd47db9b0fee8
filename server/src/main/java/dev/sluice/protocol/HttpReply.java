package dev.sluice.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;

/** What a protocol answers. */
record HttpReply(int status, String contentType, ByteBuffer body) {
  static HttpReply text(int status, String message) {
    return new HttpReply(status, "text/plain; charset=utf-8", UTF_8.encode(message + "\n"));
  }
}
