package dev.sluice.export;

import dev.sluice.scan.ColumnVector;
import java.io.IOException;
import java.util.List;

/** Encodes rows as one file on a stream. */
interface RowOutput {
  /** Adds a row, given as one vector for each of the file's columns. */
  void write(List<ColumnVector> columns, int row) throws IOException;

  /** Writes what is still held back, and the file's end. */
  void finish() throws IOException;
}
