/**
 * Caches and materialized views, which come between pinning a statement's tables and placing its
 * work.
 */
package dev.sluice.accelerate;
