/**
 * Where lake files live: local folders, Azure Blob and S3 behind one narrow interface, in which
 * every read names a version and no write replaces a file, and the disk cache that holds copies for
 * the engine. {@link dev.sluice.store.Stores} opens them.
 */
package dev.sluice.store;
