/**
 * Moves work into the databases that hold its tables. {@link dev.sluice.plan.pushdown.Pushdown}
 * lists the passes. Each rule leaves in the gateway what it cannot send, and says why.
 */
package dev.sluice.plan.pushdown;
