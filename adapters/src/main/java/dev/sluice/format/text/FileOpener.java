package dev.sluice.format.text;

import java.io.IOException;
import java.io.InputStream;
import java.util.function.Function;

/**
 * What delimited text and JSON each add to a scan: how a file begins, and how its rows are read.
 */
public interface FileOpener {
  /** A file at its first row of data. Each thread that converts its blocks takes a parser. */
  record OpenFile(BlockCutter blocks, Function<Targets, RowParser> parsers) {}

  /**
   * Reads what comes before the data.
   *
   * @param text as UTF-8; closing the result's blocks closes it
   */
  OpenFile open(TextFile file, InputStream text, Doubt.Sink doubts) throws IOException;
}
