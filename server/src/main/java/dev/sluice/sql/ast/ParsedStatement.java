package dev.sluice.sql.ast;

import dev.sluice.error.Position;

/**
 * A statement of a script.
 *
 * @param text its source, with secrets masked
 */
public record ParsedStatement(Statement statement, String text, Position position) {}
