/**
 * The scripting language: variables, flow, errors, procedures and dynamic SQL. The {@link
 * dev.sluice.script.Interpreter} decides what runs next, and leaves whatever touches data to its
 * {@link dev.sluice.script.Host}.
 */
package dev.sluice.script;
