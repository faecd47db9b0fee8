package dev.sluice.type;

/** A column of a table or of a result. */
public record Column(String name, DataType type, boolean nullable) {}
