package dev.sluice.error;

/** A place in the SQL text that the client sent. Both numbers start at 1. */
public record Position(int line, int column) {
  @Override
  public String toString() {
    return "line " + line + ", column " + column;
  }
}
