/** A seeded model test: whatever happens to the tables, acceleration never changes an answer. */
package dev.sluice.conformance.acceleration;
