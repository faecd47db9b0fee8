package dev.sluice.error;

/** Something the client should know about a statement that succeeded: a SQLWarning. */
public record Warning(String sqlState, String message) {}
