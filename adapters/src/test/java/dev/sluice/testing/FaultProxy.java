package dev.sluice.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands on loopback before a store, records its requests and spoils them on cue. It passes bytes
 * on unchanged, so signatures hold. A message is a string with one character for each byte.
 */
public final class FaultProxy implements AutoCloseable {
  /** Answers a request, with the store's help or without. */
  public interface Behaviour {
    String answer(String request, UnaryOperator<String> store) throws InterruptedException;
  }

  public static final Behaviour PASS = (request, store) -> store.apply(request);
  public static final Behaviour HANG_UP = (request, store) -> "";

  private static final String END_OF_HEAD = "\r\n\r\n";
  private static final Pattern LENGTH = Pattern.compile("(?im)^Content-Length: *(\\d+)");
  private static final Pattern EXPECT = Pattern.compile("(?im)^Expect:.*\r\n");

  /** The heads of the requests so far. */
  public final List<String> requests = new CopyOnWriteArrayList<>();

  private final URI store;
  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Queue<Behaviour> cued = new ConcurrentLinkedQueue<>();
  private volatile Behaviour otherwise = PASS;

  public FaultProxy(URI store) throws IOException {
    this.store = store;
    this.listener = new ServerSocket(0, 50, InetAddress.getByName("127.0.0.1"));
    threads.execute(this::accept);
  }

  /** A mock, which has only the answers that it is given. */
  public static FaultProxy withoutStore() throws IOException {
    FaultProxy mock = new FaultProxy(URI.create(""));
    mock.always(HANG_UP);
    return mock;
  }

  /** An answer without the store. Headers are written as {@code Name: value}. */
  public static Behaviour reply(int status, String body, String... headers) {
    return (request, store) ->
        "HTTP/1.1 %s Cued\r\nConnection: close\r\n%sContent-Length: %s\r\n\r\n%s"
            .formatted(
                status,
                headers.length == 0 ? "" : String.join("\r\n", headers) + "\r\n",
                body.length(),
                body);
  }

  /** The store's answer, without its last bytes. */
  public static Behaviour cut(int missing) {
    return (request, store) -> {
      String whole = store.apply(request);
      return whole.substring(0, whole.length() - missing);
    };
  }

  /** The URL for {@code --endpoint}. */
  public URI endpoint() {
    return URI.create("http://127.0.0.1:" + listener.getLocalPort() + store.getPath());
  }

  /** Treats the next requests so, one each. */
  public void next(Behaviour... behaviours) {
    cued.addAll(List.of(behaviours));
  }

  public void always(Behaviour behaviour) {
    otherwise = behaviour;
  }

  private void accept() {
    try {
      while (true) {
        Socket client = listener.accept();
        threads.execute(() -> serve(client));
      }
    } catch (IOException e) {
      // Closed.
    }
  }

  private void serve(Socket client) {
    try (client) {
      InputStream bytes = new BufferedInputStream(client.getInputStream());
      String head = readThrough(END_OF_HEAD, bytes);
      if (EXPECT.matcher(head).find()) {
        client.getOutputStream().write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      }
      String body = readBody(head, bytes);
      requests.add(head);
      String request =
          head.replaceAll("(?im)^(?:Expect|Connection|Upgrade):.*\r\n", "")
                  .replaceFirst("\r\n", "\r\nConnection: close\r\n")
              + body;
      Behaviour behaviour = cued.poll();
      String answer = (behaviour == null ? otherwise : behaviour).answer(request, this::forward);
      client.getOutputStream().write(answer.getBytes(ISO_8859_1));
    } catch (IOException | InterruptedException e) {
      // The client left, or the proxy was closed.
    }
  }

  private static String readThrough(String end, InputStream bytes) throws IOException {
    StringBuilder text = new StringBuilder();
    while (text.indexOf(end, text.length() - end.length()) < 0) {
      int next = bytes.read();
      if (next < 0) {
        throw new EOFException();
      }
      text.append((char) next);
    }
    return text.toString();
  }

  /** SeaweedFS does not always close a connection when asked, so its end tells nothing. */
  private static String readBody(String head, InputStream bytes) throws IOException {
    Matcher length = LENGTH.matcher(head);
    if (length.find()) {
      return new String(bytes.readNBytes(Integer.parseInt(length.group(1))), ISO_8859_1);
    }
    return head.contains(": chunked\r\n") ? readThrough("0" + END_OF_HEAD, bytes) : "";
  }

  private String forward(String request) {
    try (Socket server = new Socket(store.getHost(), store.getPort())) {
      server.getOutputStream().write(request.getBytes(ISO_8859_1));
      InputStream bytes = new BufferedInputStream(server.getInputStream());
      String head = readThrough(END_OF_HEAD, bytes);
      if (request.startsWith("HEAD")) {
        return head;
      }
      // Trino's longer answers end with the connection.
      boolean endsAtClose =
          head.startsWith("HTTP/1.1 200")
              && !LENGTH.matcher(head).find()
              && !head.contains(": chunked\r\n");
      return head
          + (endsAtClose ? new String(bytes.readAllBytes(), ISO_8859_1) : readBody(head, bytes));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
