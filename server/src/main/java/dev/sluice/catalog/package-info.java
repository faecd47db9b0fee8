/** The objects that users define, as an immutable snapshot, and how they are stored. */
package dev.sluice.catalog;
