/**
 * The embedded DuckDB, and the only package that touches it. Plans come in, are printed as SQL and
 * run; rows go out in batches. The engine has no network and reads only the folders it is given.
 */
package dev.sluice.engine;
