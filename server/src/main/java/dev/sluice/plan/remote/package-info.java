/**
 * The SQL that databases are sent. A {@link dev.sluice.plan.remote.Dialect} is an allow-list: it
 * spells only what means in that database exactly what it means here, and refuses the rest.
 */
package dev.sluice.plan.remote;
