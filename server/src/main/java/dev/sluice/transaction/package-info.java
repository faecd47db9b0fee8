/** Transactions over the catalog and the local tables, which commit together or not at all. */
package dev.sluice.transaction;
