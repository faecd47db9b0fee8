/** What a statement needs of a table, in terms that folders, files and statistics can answer. */
package dev.sluice.need;
