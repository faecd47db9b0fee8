/**
 * Runs CREATE, ALTER and DROP: checks their names and options, and turns them into changes to a
 * catalog edit. {@link dev.sluice.ddl.DefinitionRunner} is the way in.
 */
package dev.sluice.ddl;
