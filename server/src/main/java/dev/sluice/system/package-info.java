/**
 * The views of {@code sys} and {@code INFORMATION_SCHEMA}, computed from the catalog when they are
 * read, and the history of requests that one of them shows.
 */
package dev.sluice.system;
