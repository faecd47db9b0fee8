package dev.sluice.sql.ast;

import dev.sluice.type.DataType;

/** A column in CREATE [EXTERNAL] TABLE. The type holds the COLLATE clause, if there was one. */
public record ColumnDefinition(Identifier name, DataType type, boolean nullable) {}
