package dev.sluice.store;

import dev.sluice.scan.ScanContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Copies parts of a stored file into a local one, in few requests and several at a time. */
public final class RangeCopier {
  private static final int REQUEST_BYTES = 4 << 20;
  private static final int REQUESTS_AT_ONCE = 12;

  /** Fetching this much that nobody wants costs less than another request. */
  private static final int GAP_BYTES = 8 << 10;

  private final Semaphore requests = new Semaphore(REQUESTS_AT_ONCE, true);

  /** Bytes of the stored file, and where they go in the local one. */
  public record Piece(long offset, long length, long target) {
    long end() {
      return offset + length;
    }
  }

  RangeCopier() {}

  public void copy(
      ObjectStore store,
      ObjectStore.Entry entry,
      List<Piece> pieces,
      FileChannel file,
      ScanContext context) {
    Parallel.map(
        requestsFor(pieces), context, request -> fetch(store, entry, request, file, context));
  }

  private static List<List<Piece>> requestsFor(List<Piece> pieces) {
    List<List<Piece>> requests = new ArrayList<>();
    List<Piece> request = new ArrayList<>();
    long end = 0;
    for (Piece piece : pieces.stream().sorted(Comparator.comparingLong(Piece::offset)).toList()) {
      for (long done = 0; done < piece.length(); done += REQUEST_BYTES) {
        Piece part =
            new Piece(
                piece.offset() + done,
                Math.min(REQUEST_BYTES, piece.length() - done),
                piece.target() + done);
        if (request.isEmpty()
            || part.offset() < end
            || part.offset() - end > GAP_BYTES
            || part.end() - request.get(0).offset() > REQUEST_BYTES) {
          request = new ArrayList<>();
          requests.add(request);
        }
        request.add(part);
        end = part.end();
      }
    }
    return requests;
  }

  private int fetch(
      ObjectStore store,
      ObjectStore.Entry entry,
      List<Piece> request,
      FileChannel file,
      ScanContext context) {
    long start = request.get(0).offset();
    Parallel.acquire(requests, context);
    try {
      ByteBuffer bytes = ByteBuffer.allocate((int) (request.get(request.size() - 1).end() - start));
      store.read(entry, start, bytes);
      for (Piece piece : request) {
        write(
            file,
            piece.target(),
            bytes.slice((int) (piece.offset() - start), (int) piece.length()));
      }
      return bytes.capacity();
    } catch (IOException e) {
      throw StoreErrors.cacheFailure(e);
    } finally {
      requests.release();
    }
  }

  /** Writes all of a buffer whose position is 0. */
  public static void write(FileChannel file, long offset, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      file.write(bytes, offset + bytes.position());
    }
  }
}
