/**
 * The place for caches and materialized views, between pinning a statement's tables and placing its
 * work. None exists yet: every statement reads its tables.
 */
package dev.sluice.accelerate;
