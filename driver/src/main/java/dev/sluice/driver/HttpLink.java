package dev.sluice.driver;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.wire.Protocol;
import dev.sluice.wire.WireOutput;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * One kept-alive HTTP/1.1 connection, opened on demand.
 *
 * <p>The JDK's clients will not do: one resends a POST unasked and writes headers and body apart,
 * the other costs a thread switch each way. Sending and receiving are separate calls here, which
 * lets the server prepare the next frame with no thread in the driver.
 */
final class HttpLink {
  private static final int MAX_HEADER_BYTES = 16 << 10;

  private final ServerAddress address;
  private final String head;

  /** Below any TLS, since closing that can block behind a write. */
  private volatile @Nullable Socket socket;

  private OutputStream output = OutputStream.nullOutputStream();
  private InputStream input = InputStream.nullInputStream();
  private int headerBytes;

  HttpLink(ServerAddress address) {
    this.address = address;
    head =
        "POST "
            + Protocol.PATH
            + " HTTP/1.1\r\nHost: "
            + address
            + "\r\nContent-Type: "
            + Protocol.CONTENT_TYPE
            + "\r\nContent-Length: ";
  }

  void send(WireOutput body, int timeoutMillis) throws IOException {
    byte[] header = (head + body.size() + "\r\n\r\n").getBytes(US_ASCII);
    ByteBuffer message =
        new WireOutput().writeRaw(header, 0, header.length).append(body).toBuffer();
    if (socket == null) {
      connect(timeoutMillis);
    }
    output.write(message.array(), message.arrayOffset(), message.limit());
  }

  byte[] receive(int timeoutMillis) throws IOException {
    Socket open = socket;
    if (open == null) {
      throw new EOFException("the connection is closed");
    }
    open.setSoTimeout(timeoutMillis);
    headerBytes = 0;
    String status = readLine();
    if (!status.startsWith("HTTP/1.") || !status.startsWith(" 200", "HTTP/1.1".length())) {
      throw new IOException("it answered \"" + status + "\", which a Sluice gateway would not");
    }
    int length = -1;
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      int colon = line.indexOf(':');
      if (colon > 0 && line.substring(0, colon).equalsIgnoreCase("Content-Length")) {
        length = parseLength(line.substring(colon + 1).trim());
      }
    }
    if (length < 0) {
      throw new IOException("the reply has no Content-Length");
    }
    byte[] body = new byte[length];
    if (input.readNBytes(body, 0, length) < length) {
      throw new EOFException("the reply was cut short");
    }
    return body;
  }

  /** Any thread may call it; a blocked send or receive then fails. */
  void disconnect() {
    Socket open = socket;
    socket = null;
    if (open != null) {
      try {
        open.close();
      } catch (IOException ignored) {
        // The socket is of no more use either way.
      }
    }
  }

  private void connect(int timeoutMillis) throws IOException {
    Socket fresh = new Socket();
    socket = fresh;
    fresh.setTcpNoDelay(true);
    fresh.connect(new InetSocketAddress(address.host, address.port), timeoutMillis);
    fresh.setSoTimeout(timeoutMillis);
    Socket channel = address.encryption.over(fresh, address.host);
    input = new BufferedInputStream(channel.getInputStream());
    output = channel.getOutputStream();
  }

  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = input.read(); next != '\n'; next = input.read()) {
      if (next < 0) {
        throw new EOFException("the connection was closed");
      }
      if (++headerBytes > MAX_HEADER_BYTES) {
        throw new IOException("the reply is not HTTP");
      }
      line.append((char) next);
    }
    return line.toString().trim();
  }

  private static int parseLength(String digits) throws IOException {
    try {
      return Integer.parseInt(digits);
    } catch (NumberFormatException e) {
      throw new IOException("the reply has a bad Content-Length", e);
    }
  }
}
