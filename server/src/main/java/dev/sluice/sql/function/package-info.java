/**
 * The built-in functions. Each is defined once, with its signature, type rule and engine SQL, and
 * listed in {@link dev.sluice.sql.function.Builtins}.
 */
package dev.sluice.sql.function;
