package dev.sluice.driver;

/** Hears, about twice a second and on the waiting thread, how far a slow statement is. */
@FunctionalInterface
public interface ProgressListener {
  /**
   * @param percent from 0 to 100, or negative when unknown
   * @param bytesFetched from blob stores so far
   */
  void onProgress(double percent, long bytesFetched);
}
