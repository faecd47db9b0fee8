package dev.sluice.sql.ast;

import dev.sluice.error.Position;

/** A name as it was spelled, without its quotes. */
public record Identifier(String text, Position position) {}
