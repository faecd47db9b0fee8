package dev.sluice.conformance.differential;

/** Types whose values can be compared with each other and can share a result column. */
enum Family {
  NUMBER,
  TEXT,
  TEMPORAL,
  BIT
}
