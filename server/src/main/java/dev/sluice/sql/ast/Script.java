package dev.sluice.sql.ast;

import java.util.List;

/** All statements of one request. Its {@code ?} markers are numbered across them, from 0. */
public record Script(List<ParsedStatement> statements, int parameterCount) {}
