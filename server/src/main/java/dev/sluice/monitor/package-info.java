/** What an operator sees of a gateway's work: metrics, log lines, and the audit trail's events. */
package dev.sluice.monitor;
