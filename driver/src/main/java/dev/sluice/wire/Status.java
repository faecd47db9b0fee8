package dev.sluice.wire;

/** How a reply begins. */
public enum Status {
  DONE,
  PENDING,
  FAILED
}
