/**
 * Where lake files live: local folders and Azure Blob behind one narrow interface, in which every
 * read names a version, and the disk cache that holds whole copies for the engine.
 */
package dev.sluice.store;
