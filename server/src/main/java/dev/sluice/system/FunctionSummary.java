package dev.sluice.system;

/** A built-in function, as metadata lists it. */
public record FunctionSummary(String name, String category, String description) {}
