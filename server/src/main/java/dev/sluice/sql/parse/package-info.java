/**
 * Turns T-SQL text into statements and Calcite's SqlNode trees; {@link TSqlParser} is the way in.
 * The grammar is in src/main/grammar, laid over Calcite's at build time. Lexer cuts the text,
 * TokenSource feeds the generated parser, and Redactor masks secrets.
 */
package dev.sluice.sql.parse;
