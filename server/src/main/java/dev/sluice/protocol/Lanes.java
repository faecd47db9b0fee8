package dev.sluice.protocol;

import dev.sluice.error.ErrorCode;
import dev.sluice.error.SluiceException;
import dev.sluice.session.Execution;
import dev.sluice.wire.Protocol;
import dev.sluice.wire.WireOutput;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Remembers the latest request on each of a session's lanes, so that none runs twice. */
final class Lanes {
  /** A request that has started. */
  record Call(CompletableFuture<WireOutput> reply, Supplier<Execution.Progress> progress) {}

  private record Latest(long sequence, Call call) {}

  private final Map<Integer, Latest> lanes = new ConcurrentHashMap<>();

  /** Starts a request that is new, and finds one that was seen before. */
  Call startOnce(int lane, long sequence, Supplier<Call> start) {
    if (lane < 0 || lane >= Protocol.MAX_LANES) {
      throw new SluiceException(
          ErrorCode.LIMIT_EXCEEDED,
          "A connection may have at most " + Protocol.MAX_LANES + " requests under way.");
    }
    lanes.compute(
        lane,
        (key, latest) ->
            latest == null || latest.sequence() < sequence
                ? new Latest(sequence, start.get())
                : latest);
    return find(lane, sequence);
  }

  Call find(int lane, long sequence) {
    Latest latest = lanes.get(lane);
    if (latest == null || latest.sequence() != sequence) {
      throw new SluiceException(ErrorCode.BAD_REQUEST, "The request is out of sequence.");
    }
    return latest.call();
  }
}
