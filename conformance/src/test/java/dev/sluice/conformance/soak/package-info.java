/** Many clients at once, for a long time, against sources that are restarted under them. */
package dev.sluice.conformance.soak;
