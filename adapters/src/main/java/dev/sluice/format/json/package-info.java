/** JSON files as tables: JSON Lines, and arrays of objects. */
package dev.sluice.format.json;
