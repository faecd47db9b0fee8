package dev.sluice.system;

/** Hears of each request twice, on the request's own thread. It must be quick, and never fail. */
public interface RequestObserver {
  /** Called in the order of the ids. */
  void began(RequestRecord request);

  void ended(RequestRecord.Snapshot ending);
}
