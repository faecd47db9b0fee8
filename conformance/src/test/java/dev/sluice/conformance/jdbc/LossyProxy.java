package dev.sluice.conformance.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.sluice.wire.Operation;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A loopback proxy that counts requests, and cuts the link partway through some replies. */
final class LossyProxy implements AutoCloseable {
  final AtomicInteger requests = new AtomicInteger();
  final AtomicInteger cuts = new AtomicInteger();

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Random random = new Random(7);
  private final int target;
  private volatile double lossRate;

  LossyProxy(int target) throws IOException {
    this.target = target;
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            threads.submit(() -> relay(client));
          }
        });
  }

  int port() {
    return listener.getLocalPort();
  }

  void setLossRate(double rate) {
    lossRate = rate;
  }

  private Void relay(Socket client) throws IOException {
    try (client;
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target)) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      InputStream fromClient = new BufferedInputStream(client.getInputStream());
      InputStream fromServer = new BufferedInputStream(server.getInputStream());
      while (true) {
        byte[] request = readMessage(fromClient);
        // Polls are left out, since their number depends on the machine's speed.
        int body = new String(request, US_ASCII).indexOf("\r\n\r\n") + 4;
        if (Operation.values()[request[body + 1]] != Operation.POLL) {
          requests.incrementAndGet();
        }
        server.getOutputStream().write(request);
        byte[] reply = readMessage(fromServer);
        if (random.nextDouble() < lossRate) {
          cuts.incrementAndGet();
          client.getOutputStream().write(reply, 0, random.nextInt(reply.length));
          return null;
        }
        client.getOutputStream().write(reply);
      }
    }
  }

  private static byte[] readMessage(InputStream in) throws IOException {
    StringBuilder head = new StringBuilder();
    while (head.indexOf("\r\n\r\n") < 0) {
      int next = in.read();
      if (next < 0) {
        throw new EOFException();
      }
      head.append((char) next);
    }
    int length =
        Integer.parseInt(head.toString().replaceAll("(?s).*Content-Length: (\\d+).*", "$1"));
    return ByteBuffer.allocate(head.length() + length)
        .put(head.toString().getBytes(US_ASCII))
        .put(in.readNBytes(length))
        .array();
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
